// Compiles HLSL files with one of Microsoft's compilers, as wgpu would, and prints each one's time.
// Usage: compile_hlsl.exe fxc|dxc SHADER.ENTRY.STAGE.hlsl...

#define COBJMACROS
#include <windows.h>

#include <d3dcompiler.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *text;
    size_t size;
    char entry[64];
    char stage[4];
} Shader;

// MinGW has no dxcapi.h, so here is as much of its interfaces as is called.
typedef struct {
    const void *text;
    SIZE_T size;
    UINT code_page;
} DxcBuffer;

typedef struct DxcResult {
    const struct {
        void *unknown[3];
        HRESULT (*GetStatus)(struct DxcResult *, HRESULT *);
        void *GetResult;
        HRESULT (*GetErrorBuffer)(struct DxcResult *, ID3DBlob **);
    } *methods;
} DxcResult;

typedef struct DxcCompiler {
    const struct {
        void *unknown[3];
        HRESULT (*Compile)(struct DxcCompiler *, const DxcBuffer *, const WCHAR **, UINT32, void *,
                           const GUID *, DxcResult **);
    } *methods;
} DxcCompiler;

static const GUID DXC_COMPILER_CLASS = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID DXC_COMPILER_3 = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID DXC_RESULT = {
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static void *load(const char *library, const char *function) {
    void *address = (void *)GetProcAddress(LoadLibraryA(library), function);
    if (!address) {
        fprintf(stderr, "cannot load %s from %s\n", function, library);
        exit(2);
    }
    return address;
}

static HRESULT with_fxc(const Shader *shader, ID3DBlob **messages) {
    pD3DCompile compile = load("fxc.dll", "D3DCompile");
    char profile[16];
    snprintf(profile, sizeof profile, "%s_5_1", shader->stage);
    ID3DBlob *code = NULL;
    return compile(shader->text, shader->size, NULL, NULL, NULL, shader->entry, profile,
                   D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, messages);
}

static HRESULT with_dxc(const Shader *shader, ID3DBlob **messages) {
    HRESULT (*create)(const GUID *, const GUID *, DxcCompiler **) =
        load("dxcompiler.dll", "DxcCreateInstance");
    WCHAR entry[64], profile[16];
    swprintf(entry, ARRAYSIZE(entry), L"%hs", shader->entry);
    swprintf(profile, ARRAYSIZE(profile), L"%hs_6_0", shader->stage);
    const WCHAR *flags[] = {L"-E", entry, L"-T", profile, L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    const DxcBuffer source = {shader->text, shader->size, CP_UTF8};
    DxcCompiler *compiler = NULL;
    DxcResult *result = NULL;
    HRESULT status = create(&DXC_COMPILER_CLASS, &DXC_COMPILER_3, &compiler);
    if (SUCCEEDED(status)) {
        status = compiler->methods->Compile(compiler, &source, flags, ARRAYSIZE(flags), NULL,
                                            &DXC_RESULT, &result);
    }
    if (SUCCEEDED(status)) {
        result->methods->GetStatus(result, &status);
        result->methods->GetErrorBuffer(result, messages);
    }
    return status;
}

// Processor time, which other work on the machine does not stretch.
static double seconds_used(void) {
    FILETIME started, ended, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &started, &ended, &kernel, &user);
    return 1e-7 * (double)((ULONGLONG)user.dwHighDateTime << 32 | user.dwLowDateTime);
}

static bool read_shader(const char *path, Shader *shader) {
    static char text[4 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        return false;
    }
    shader->text = text;
    shader->size = fread(text, 1, sizeof text, file);
    fclose(file);
    return shader->size < sizeof text &&
           sscanf(path, "%*[^.].%63[^.].%3[^.]", shader->entry, shader->stage) == 2;
}

int main(int count, char **arguments) {
    if (count < 3) {
        fputs("usage: compile_hlsl.exe fxc|dxc SHADER.ENTRY.STAGE.hlsl...\n", stderr);
        return 2;
    }
    const char *compiler = arguments[1];
    bool any_failed = false;
    for (int index = 2; index < count; index++) {
        Shader shader;
        if (!read_shader(arguments[index], &shader)) {
            fprintf(stderr, "cannot read %s\n", arguments[index]);
            return 2;
        }
        ID3DBlob *messages = NULL;
        const double start = seconds_used();
        const bool failed = FAILED((strcmp(compiler, "fxc") ? with_dxc : with_fxc)(&shader, &messages));
        printf("%s %s %.2f s %s\n", failed ? "FAIL" : "ok", compiler, seconds_used() - start,
               arguments[index]);
        if (failed && messages) {
            printf("%.*s\n", (int)ID3D10Blob_GetBufferSize(messages),
                   (const char *)ID3D10Blob_GetBufferPointer(messages));
        }
        fflush(stdout);
        any_failed |= failed;
    }
    return any_failed;
}
