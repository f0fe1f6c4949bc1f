/* This process and its children on Windows. */
#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdlib.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"
#include "os/windows/internal.h"

const OsFamily os_family = {.name = "Windows",
                            .loader = "OpenCL.dll",
                            .paths_ignore_case = true,
                            .variables_ignore_case = true};

static BOOL WINAPI discard_output_and_die(DWORD event)
{
    (void)event;
    sink_discard();
    return FALSE;
}

void process_prepare(Arena *arena, int *count, char ***arguments)
{
    /* The arguments of main have lost every character outside the code page. */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *arguments = ARENA_ARRAY(arena, char *, (size_t)*count + 1);
    for (int i = 0; i < *count; i++)
        (*arguments)[i] = from_wide(arena, wide[i]);
    LocalFree(wide);
    for (int descriptor = STANDARD_INPUT; descriptor <= STANDARD_ERROR; descriptor++)
        _setmode(descriptor, _O_BINARY);
    SetConsoleCtrlHandler(discard_output_and_die, TRUE);
}

/* Windows has no SIGPIPE: such a write always fails like any other. */
void process_defer_broken_pipe(void)
{
}

bool process_has_broken_pipe(void)
{
    return false;
}

const char *process_own_path(Arena *arena)
{
    return path_from_wide(arena, module_file(arena, NULL));
}

/* A process may have millions of handles. */
bool process_can_open(uint32_t count)
{
    (void)count;
    return true;
}

Strings process_environment(Arena *arena)
{
    Strings settings = {0};
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *setting = block; setting && *setting; setting += wcslen(setting) + 1)
        strings_add(arena, &settings, from_wide(arena, setting));
    FreeEnvironmentStringsW(block);
    return settings;
}

void process_set_variable(const char *name, const char *value)
{
    Arena arena = {0};
    /* A driver that shares our C library reads that library's copy of the environment. */
    _wputenv(to_wide(&arena, arena_printf(&arena, "%s=%s", name, value ? value : "")));
    SetEnvironmentVariableW(to_wide(&arena, name), value ? to_wide(&arena, value) : NULL);
    arena_free(&arena);
}

bool process_change_folder(const char *folder)
{
    Arena arena = {0};
    bool has_changed = _wchdir(to_wide(&arena, folder)) == 0;
    arena_free(&arena);
    return has_changed;
}

/* A process that dies of an exception has the exception's code as its exit code. */
const char *exit_status_describe(Arena *arena, ExitStatus ending)
{
    static const struct {
        DWORD code;
        const char *name;
    } exceptions[] = {
#define NAMED(code) {code, #code}
        NAMED(STATUS_ACCESS_VIOLATION),       NAMED(STATUS_ILLEGAL_INSTRUCTION),
        NAMED(STATUS_INTEGER_DIVIDE_BY_ZERO), NAMED(STATUS_STACK_OVERFLOW),
        NAMED(STATUS_STACK_BUFFER_OVERRUN),   NAMED(STATUS_BREAKPOINT),
#undef NAMED
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (exceptions[i].code == (DWORD)ending.code)
            return exceptions[i].name;
    return ending.code < 0 ? arena_printf(arena, "exception 0x%08" PRIX32, (uint32_t)ending.code)
                           : arena_printf(arena, "exit(%d)", ending.code);
}

/* A child's id is the handle of its process, and its group that of a job. Windows kills the job
 * when the handle closes, however this process ends. */

enum { INPUT_PIPE, RECORDS_PIPE, OUTPUT_PIPE, PIPE_COUNT }; /* as the child's standard handles */

/* Nothing wakes the parent when a pipe fills, so each has room for a worker's whole stream. */
static bool open_pipes(HANDLE ours[PIPE_COUNT], HANDLE theirs[PIPE_COUNT])
{
    enum { PIPE_SIZE = 1 << 20 };
    for (int i = 0; i < PIPE_COUNT; i++)
        if (!CreatePipe(i == INPUT_PIPE ? &theirs[i] : &ours[i],
                        i == INPUT_PIPE ? &ours[i] : &theirs[i], NULL, PIPE_SIZE) ||
            !SetHandleInformation(theirs[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
            return false;
    return true;
}

static bool limit_job(HANDLE job)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* The child inherits only its pipes, so that it holds nothing else open if it hangs in the kernel.
 */
static HANDLE start_self(Arena *arena, const char *role, HANDLE pipes[PIPE_COUNT])
{
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = pipes[INPUT_PIPE],
                                              .hStdOutput = pipes[RECORDS_PIPE],
                                              .hStdError = pipes[OUTPUT_PIPE]}};
    PROCESS_INFORMATION started;
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    startup.lpAttributeList = arena_alloc_raw(arena, size);
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size) ||
        !UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                   pipes, PIPE_COUNT * sizeof *pipes, NULL, NULL) ||
        !CreateProcessW(module_file(arena, NULL),
                        to_wide(arena, arena_printf(arena, "clreport %s", role)), NULL, NULL, TRUE,
                        EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP, NULL, NULL,
                        &startup.StartupInfo, &started))
        return NULL;
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    CloseHandle(started.hThread);
    return started.hProcess;
}

static int adopt(HANDLE pipe_end, int flags)
{
    return pipe_end ? descriptor_of(pipe_end, flags) : -1;
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        _close(*descriptor);
    *descriptor = -1;
}

/* The child waits for its input, so it is in the job before it can start another process. */
bool child_start(Child *child, const char *role)
{
    Arena arena = {0};
    HANDLE ours[PIPE_COUNT] = {0}, theirs[PIPE_COUNT] = {0}, job = CreateJobObjectW(NULL, NULL);
    HANDLE process =
        job && limit_job(job) && open_pipes(ours, theirs) ? start_self(&arena, role, theirs) : NULL;
    bool has_started = (process && AssignProcessToJobObject(job, process)) || fail_with_errno();
    int cause = errno;
    for (int i = 0; i < PIPE_COUNT && theirs[i]; i++)
        CloseHandle(theirs[i]);
    *child = (Child){(intptr_t)process, (intptr_t)job, adopt(ours[INPUT_PIPE], _O_WRONLY),
                     adopt(ours[RECORDS_PIPE], _O_RDONLY), adopt(ours[OUTPUT_PIPE], _O_RDONLY)};
    if (!has_started)
        child_release(child);
    arena_free(&arena);
    errno = cause;
    return has_started;
}

/* The final NUL is sent too, so that the child can distinguish empty input from a dead parent. */
void child_send_input(Child *child, const Text *input)
{
    file_write_all(child->input, input->data, input->length + 1);
    close_if_open(&child->input);
}

/* Without this handler a debugger or a dialogue would open, and a crash would look like a hang. */
static LONG WINAPI die_at_once(EXCEPTION_POINTERS *exception)
{
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

int child_enter(Text *input)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(die_at_once);
    while (file_read_some(STANDARD_INPUT, input) > 0)
        continue;
    if (input->length == 0)
        _Exit(EXIT_FAILURE);
    text_truncate(input, input->length - 1);
    /* A driver with a C library of its own starts from the standard handles. */
    int records = _dup(STANDARD_OUTPUT);
    _dup2(STANDARD_ERROR, STANDARD_OUTPUT);
    SetStdHandle(STD_OUTPUT_HANDLE, handle_of(STANDARD_OUTPUT));
    return records;
}

/* Windows unloads libraries after everything that this program could run. */
void child_send_after_exit_handlers(int records, const void *bytes, size_t size)
{
    (void)records;
    (void)bytes;
    (void)size;
}

size_t child_read(int *pipe_end, void *bytes, size_t size)
{
    DWORD waiting = 0, taken = 0;
    if (*pipe_end >= 0 && !PeekNamedPipe(handle_of(*pipe_end), NULL, 0, NULL, &waiting, NULL))
        close_if_open(pipe_end);
    if (waiting)
        ReadFile(handle_of(*pipe_end), bytes, (DWORD)MIN(size, waiting), &taken, NULL);
    return taken;
}

bool child_has_ended(const Child *child, ExitStatus *ending)
{
    DWORD code = 0;
    bool has_ended = WaitForSingleObject((HANDLE)child->id, 0) == WAIT_OBJECT_0 &&
                     GetExitCodeProcess((HANDLE)child->id, &code);
    *ending = (ExitStatus){.code = (int)code};
    return has_ended;
}

void child_kill(const Child *child)
{
    if (child->id)
        TerminateJobObject((HANDLE)child->group, EXIT_FAILURE);
}

void child_release(Child *child)
{
    if (child->id)
        CloseHandle((HANDLE)child->id);
    if (child->group)
        CloseHandle((HANDLE)child->group);
    child->id = child->group = 0;
    close_if_open(&child->input);
    close_if_open(&child->records);
    close_if_open(&child->output);
}

/* No signal needs to be delayed here, since the children's jobs end with this process. */

struct Watch {
    const Child *children;
    size_t count;
};

Watch *watch_begin(Arena *arena, const Child *children, size_t count)
{
    Watch *watch = ARENA_NEW(arena, Watch);
    *watch = (Watch){children, count};
    return watch;
}

/* The end of a process can be waited for, but a write to an anonymous pipe cannot. */
void watch_wait(Watch *watch, int64_t deadline)
{
    enum { POLL_MS = 10 };
    HANDLE running[MAXIMUM_WAIT_OBJECTS];
    DWORD count = 0;
    for (size_t i = 0; i < watch->count && count < COUNT_OF(running); i++)
        if (watch->children[i].id)
            running[count++] = (HANDLE)watch->children[i].id;
    int64_t wait_ms = deadline - monotonic_ms();
    WaitForMultipleObjects(count, running, FALSE, (DWORD)MIN(MAX(wait_ms, 0), POLL_MS));
}

bool watch_was_interrupted(void)
{
    return false;
}

void watch_end(const Watch *watch)
{
    (void)watch;
}
