/* A README or an installation guide, in Markdown or reStructuredText: its commands and its sentences. */
#include "project/statements.h"
#include "select/python.h"

enum {
	DEEPEST_HEADING = 6,
	LONGEST_LINE = 4096,
};

enum topic {
	TOPIC_ANY,
	TOPIC_SETUP,
	TOPIC_SKIPPED,
};

/* These match the words of a heading or a sentence, in lower case. */
#define SETUP_HEADINGS                                                                                       \
	"install* setup set requirement* prerequisite* pre dependenc* environment* env started start "       \
	"quickstart build* compil* preparation *安装* *环境*"
#define SKIPPED_HEADINGS                                                                                     \
	"news changelog changes updates history release releases faq* troubleshoot* issues errors problems " \
	"todo benchmark* docker* colab"
#define SETUP_WORDS                                                                                          \
	"test* requir* recommend* need* expect* rely relies install* develop* built use used uses using "    \
	"assume* support* work works"
#define EXAMPLE_WORDS                                                                                        \
	"if example instance eg error* issue* bug* fix* fail* docker* image* colab measured benchmark* "     \
	"speed added driver* nightly"

struct readme {
	const struct reading *file;
	bool in_fence, in_comment;
	bool in_skipped_details; /* an HTML <details> block, which may have headings of its own */
	enum topic topics[DEEPEST_HEADING + 1]; /* of the enclosing headings, by level */
	int level, section;
	struct statements statements;
};

static bool has_word(const char *text, const char *patterns)
{
	auto_free char *lower = python_name(text, strnlen(text, LONGEST_LINE));
	scoped(strv) words = {0};

	strv_split(&words, lower, " \t-/|*`#:,;()[]<>!?+=\"'");
	vec_each (word, &words)
		if (text_matches(*word, patterns))
			return true;
	return false;
}

/* "Windows" and "AMD GPUs" are; "Linux and Windows" is not. */
static bool is_for_other_system(const char *text)
{
	if (has_word(text, "rocm* amd jetson ascend npu xpu tpu apple mac macos osx") &&
	    !has_word(text, "nvidia cuda* linux"))
		return true;
	if (OS_IS_WINDOWS)
		return has_word(text, "linux ubuntu") && !has_word(text, "windows");
	return has_word(text, "windows") && !has_word(text, "linux ubuntu wsl*");
}

static bool is_skipped(const char *heading)
{
	return is_for_other_system(heading) || has_word(heading, SKIPPED_HEADINGS);
}

static void enter_section(struct readme *readme, int level, const char *heading)
{
	enum topic topic = TOPIC_ANY;

	for (int outer = readme->level + 1; outer < level; outer++)
		readme->topics[outer] = readme->topics[readme->level];
	if (has_word(heading, SETUP_HEADINGS))
		topic = TOPIC_SETUP;
	/* The first heading is the project's title, whatever words it has. */
	if (readme->section && is_skipped(heading))
		topic = TOPIC_SKIPPED;
	readme->topics[level] = topic > readme->topics[level - 1] ? topic : readme->topics[level - 1];
	readme->level = level;
	readme->section++;
	readme->file->project->section++;
}

/* `next` is the rest of the file, whose first line may underline this one. */
static void read_heading(struct readme *readme, const char *line, const char *next)
{
	const char underline[] = {*next, '\0'};
	size_t hashes = strspn(line, "#"), rule = strspn(next, underline);

	if (hashes && hashes <= DEEPEST_HEADING && line[hashes] == ' ')
		enter_section(readme, (int)hashes, line);
	else if (*line && rule >= 3 && strchr("=-~^", *next) && next[rule] == '\n' && !strchr("`~<|", *line))
		enter_section(readme, *next == '=' ? 1 : *next == '-' ? 2 : 3, line);
	else if (text_matches(line, "<h[1-6]*"))
		enter_section(readme, line[2] - '0', line);
	else if (strstr(line, "<summary"))
		readme->in_skipped_details |= is_skipped(line);
	if (strstr(line, "</details>"))
		readme->in_skipped_details = false;
}

static void read_sentences(struct readme *readme, char *line, int number)
{
	for (char *sentence = line, *end; sentence; sentence = end ? end + 2 : NULL) {
		for (end = strstr(sentence, ". ");
		     end && end > sentence + 1 && end[-2] == '.' && end[-1] == 'g';)
			end = strstr(end + 1, ". ");
		if (end)
			*end = '\0';
		if ((strcasestr(sentence, "cuda") || strcasestr(sentence, "torch")) &&
		    (readme->topics[readme->level] == TOPIC_SETUP || has_word(sentence, SETUP_WORDS)) &&
		    !has_word(sentence, EXAMPLE_WORDS " pip* conda *mamba") && !strstr(sentence, "e.g"))
			statements_scan(&readme->statements, sentence, number, readme->section);
	}
}

static int read_line(struct readme *readme, char *line, int number)
{
	scoped(strv) pieces = {0};
	struct reading file = *readme->file;

	if (strlen(line) > LONGEST_LINE || (!strcasestr(line, "cuda") && !strcasestr(line, "torch") &&
					    !strstr(line, "install") && !strstr(line, "conda")))
		return 0;
	if (reader_spend(&file, (int64_t)strlen(line)) < 0)
		return -1;
	/* The commands for another system, or in the FAQ, are still better than no evidence at all. */
	if (readme->topics[readme->level] == TOPIC_SKIPPED || readme->in_skipped_details ||
	    (!readme->in_fence && is_for_other_system(line)))
		file.role = ROLE_FOREIGN;
	/* Inline code is a command of its own. */
	strv_split(&pieces, line, "`");
	vec_each (piece, &pieces)
		if (commands_read(&file, number, *piece, NULL) < 0)
			return -1;
	if (file.role != ROLE_FOREIGN)
		read_sentences(readme, line, number);
	return 0;
}

int read_readme(const struct reading *file)
{
	struct readme readme = {file};
	scoped(lines) lines = {file->text};

	while (lines_next(&lines)) {
		char *line = lines.text.data + strspn(lines.text.data, " \t>");

		if (!readme.in_fence && text_after(line, "<!--"))
			readme.in_comment = true;
		if (readme.in_comment) {
			readme.in_comment = !strstr(line, "-->");
			continue;
		}
		if (text_matches(line, "```*") && !strchr(line + strspn(line, "`"), '`')) {
			readme.in_fence = !readme.in_fence;
			continue;
		}
		/* An indented "# comment" is code, not a heading. */
		if (!readme.in_fence && (*line != '#' || line == lines.text.data))
			read_heading(&readme, line, lines.rest);
		if (read_line(&readme, line, lines.number) < 0)
			return -1;
	}
	return statements_settle(file, &readme.statements);
}
