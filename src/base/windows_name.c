#include "base/windows_name.h"
#include "base/text.h"

#include <wctype.h>

char *windows_name_fold(const char *path)
{
	struct strbuf folded = {0};

	while (*path) {
		wint_t letter = towupper(text_next_character(&path));

		strbuf_printf(&folded, letter < 0x80 ? "%c" : "<%x>", letter);
	}
	return strbuf_detach(&folded);
}

/* A device name is reserved with any extension too. COM and LPT also accept the superscripts 1 to 3. */
static bool is_device(const char *folded_name)
{
	auto_free char *stem = xstrndup(folded_name, strcspn(folded_name, "."));

	return text_matches(text_trim(stem), "CON PRN AUX NUL CONIN$ CONOUT$ COM[0-9] LPT[0-9] "
					     "COM<b[239]> LPT<b[239]>");
}

const char *windows_name_fault(const char *path)
{
	auto_free char *folded = windows_name_fold(path);
	scoped(strv) names = {0};

	if (strchr(path, '\\'))
		return "a backslash separates folders";
	if (strchr(path, ':'))
		return "a colon names a drive or a stream";
	if (strpbrk(path, "<>\"|?*"))
		return "a name cannot contain any of <>\"|?*";
	if (strstr(folded, "<fffd>"))
		return "a name must be Unicode, and this is not UTF-8";
	strv_split(&names, folded, "/");
	vec_each (name, &names) {
		if ((text_ends(*name, ".") && !text_is(*name, ".")) || text_ends(*name, " "))
			return "a dot or space at the end of a name is dropped";
		if (is_device(*name))
			return "that name is reserved for a device";
	}
	return NULL;
}
