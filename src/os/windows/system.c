#include "os/system.h"

#include <ctype.h>

#include "base/str.h"
#include "base/text.h"
#include "os/path.h"
#include "os/windows/win32.h"

enum { MAX_NAME_LENGTH = 512 };

static const char *registry_text(Arena *arena, const wchar_t *key, const wchar_t *name)
{
    wchar_t text[MAX_NAME_LENGTH];
    DWORD size = sizeof text;
    LSTATUS status = RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, NULL, text, &size);
    return status == ERROR_SUCCESS && *text ? from_wide(arena, text) : NULL;
}

/* In the form that Linux's has. */
static const char *machine_id(Arena *arena)
{
    const char *guid = registry_text(arena, L"SOFTWARE\\Microsoft\\Cryptography", L"MachineGuid");
    Text digits = {0};
    for (const char *at = str_or(guid, ""); *at; at++)
        if (isxdigit((uint8_t)*at))
            text_add_char(&digits, (char)tolower((uint8_t)*at));
    return digits.length ? text_finish(&digits, arena) : NULL;
}

/* GetVersionEx tells a program the version that its manifest expects, and the registry calls
 * Windows 11 "Windows 10". */
static OSVERSIONINFOEXW true_version(void)
{
    OSVERSIONINFOEXW version = {.dwOSVersionInfoSize = sizeof version};
    FARPROC address = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlGetVersion");
    ((LONG(WINAPI *)(OSVERSIONINFOEXW *))(void (*)(void))address)(&version);
    return version;
}

static const char *architecture(void)
{
    SYSTEM_INFO info;
    GetNativeSystemInfo(&info);
    return info.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_AMD64   ? "x86_64"
           : info.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64 ? "aarch64"
                                                                         : "i686";
}

SystemNames system_names(Arena *arena, const char *root)
{
    (void)root;
    OSVERSIONINFOEXW version = true_version();
    wchar_t host[MAX_NAME_LENGTH] = L"";
    GetComputerNameExW(ComputerNameDnsHostname, host, &(DWORD){COUNT_OF(host)});
    return (SystemNames){
        from_wide(arena, host),
        version.wProductType == VER_NT_WORKSTATION ? "Windows" : "Windows Server",
        arena_printf(arena, "%lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                     version.dwBuildNumber),
        architecture(),
        machine_id(arena),
        registry_text(arena, L"HARDWARE\\DESCRIPTION\\System\\BIOS", L"SystemProductName")};
}

SystemUser system_user(Arena *arena)
{
    SystemUser user = {0};
    wchar_t text[MAX_NAME_LENGTH];
    if (GetUserNameW(text, &(DWORD){COUNT_OF(text)}))
        strings_add(arena, &user.names, from_wide(arena, text));
    DWORD length = GetEnvironmentVariableW(L"USERPROFILE", text, COUNT_OF(text));
    if (length && length < COUNT_OF(text)) {
        const char *home = from_wide(arena, text);
        strings_add(arena, &user.homes, home);
        strings_add(arena, &user.homes, path_from_user(arena, home));
    }
    return user;
}

uint32_t system_usable_cpus(void)
{
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

uint64_t system_memory(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : 0;
}

/* The modules and the limits are those of Linux. */

const char *system_module_version(Arena *arena, const char *root, const char *name)
{
    (void)arena;
    (void)root;
    (void)name;
    return NULL;
}

MemoryLimits system_memory_limits(Arena *arena, const char *root)
{
    (void)arena;
    (void)root;
    return (MemoryLimits){NO_MEMORY_LIMIT, NO_MEMORY_LIMIT, NO_MEMORY_LIMIT};
}
