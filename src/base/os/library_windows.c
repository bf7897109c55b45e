/* DLLs, and this program's own file. */
#include "base/os/win32_windows.h"
#include "base/path.h"
#include "base/text.h"

char *os_library_path(void *library)
{
	auto_free wchar_t *path = xcalloc(LONGEST_PATH, sizeof(*path));

	return library && GetModuleFileNameW(library, path, LONGEST_PATH) ? win32_path_text(path) : NULL;
}

char *os_self(void)
{
	return os_library_path(GetModuleHandleW(NULL));
}

/*
 * The DLLs are in a different folder from cudaenv.exe, so that other programs do not find its zlib.dll on
 * PATH.
 */
void *os_own_library(const char *name)
{
	auto_free char *self = os_self();
	auto_free char *path = xasprintf("%s/../lib/%s", self, name);
	auto_free wchar_t *wide = win32_plain_path(path);

	return LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
}

/* Uses the normal DLL search, except for the working directory, which may be an untrusted project. */
void *dlopen(const char *name, int flags)
{
	auto_free wchar_t *wide = path_has_folder(name) ? win32_plain_path(name) : win32_wide(name);

	(void)flags;
	if (!text_ends(name, ".dll"))
		return NULL;
	SetDllDirectoryW(L"");
	SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
	return LoadLibraryW(wide);
}

void *dlsym(void *library, const char *name)
{
	return library ? (void *)GetProcAddress(library, name) : NULL;
}

const char *dlerror(void)
{
	static _Thread_local struct short_text said;
	DWORD code = GetLastError();

	snprintf(said.text, sizeof(said.text), "%s (error %lu)",
		 code == ERROR_MOD_NOT_FOUND    ? "it, or a DLL that it needs, is missing"
		 : code == ERROR_BAD_EXE_FORMAT ? "it is not a DLL for this processor"
						: "Windows refused to load it",
		 code);
	return said.text;
}
