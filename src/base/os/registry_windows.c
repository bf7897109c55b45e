#include "base/os/registry_windows.h"
#include "base/os/win32_windows.h"

static LSTATUS get(HKEY top, const char *key, const char *name, DWORD flags, struct registry_text *value)
{
	auto_free wchar_t *wide_key = win32_wide(key);
	auto_free wchar_t *wide_name = win32_wide(name);
	auto_free wchar_t *text = NULL;
	LSTATUS status = ERROR_MORE_DATA;
	DWORD type = 0;

	registry_text_clear(value);
	for (DWORD size = 4096; status == ERROR_MORE_DATA; size *= 2) {
		text = xrealloc(text, size);
		status = RegGetValueW(top, wide_key, wide_name, flags, &type, text, &(DWORD){size});
	}
	if (status == ERROR_SUCCESS)
		*value = (struct registry_text){win32_text(text), type == REG_EXPAND_SZ};
	return status;
}

static int judge(LSTATUS status, const char *verb, const char *key, const char *name, struct error *err)
{
	if (status == ERROR_SUCCESS || status == ERROR_FILE_NOT_FOUND)
		return 0;
	return error_set(err, "cannot %s %s in the registry's HKCU\\%s: error %ld", verb, name, key, status);
}

int registry_read(const char *key, const char *name, struct registry_text *value, struct error *err)
{
	return judge(
		get(HKEY_CURRENT_USER, key, name, RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND, value),
		"read", key, name, err);
}

int registry_write(const char *key, const char *name, struct registry_text value, struct error *err)
{
	auto_free wchar_t *wide_key = win32_wide(key);
	auto_free wchar_t *wide_name = win32_wide(name);
	auto_free wchar_t *text = value.text ? win32_wide(value.text) : NULL;

	return judge(text ? RegSetKeyValueW(HKEY_CURRENT_USER, wide_key, wide_name,
					    value.expands ? REG_EXPAND_SZ : REG_SZ, text,
					    (DWORD)((wcslen(text) + 1) * sizeof(*text)))
			  : RegDeleteKeyValueW(HKEY_CURRENT_USER, wide_key, wide_name),
		     "write", key, name, err);
}

void registry_text_clear(struct registry_text *value)
{
	free(take(*value).text);
}

char *registry_machine_path(void)
{
	struct registry_text value = {0};

	get(HKEY_LOCAL_MACHINE, "SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment", "Path",
	    RRF_RT_REG_SZ, &value);
	return value.text;
}

void registry_announce(void)
{
	SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)L"Environment", SMTO_ABORTIFHUNG,
			    2000, NULL);
}
