// Stands in for d3dcompiler_47.dll, and keeps what the real one (fxc.dll) answers in the folder
// FERROFX_FXC_CACHE. Every test opens a device of its own, and would compile the same shaders again.

#define COBJMACROS
#include <windows.h>

#include <d3dcommon.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef HRESULT Compile(const void *, SIZE_T, const char *, const void *, void *, const char *,
                        const char *, UINT, UINT, ID3DBlob **, ID3DBlob **);
typedef HRESULT CreateBlob(SIZE_T, ID3DBlob **);

static void *from_fxc(const char *function) {
    return (void *)GetProcAddress(LoadLibraryA("fxc.dll"), function);
}

static uint64_t fnv1a(const unsigned char *bytes, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t index = 0; index < size; index++) {
        hash = (hash ^ bytes[index]) * 0x100000001b3;
    }
    return hash;
}

static ID3DBlob *recall(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    fseek(file, 0, SEEK_END);
    const size_t size = (size_t)ftell(file);
    rewind(file);
    ID3DBlob *code = NULL;
    CreateBlob *create = from_fxc("D3DCreateBlob");
    if (SUCCEEDED(create(size, &code))) {
        fread(ID3D10Blob_GetBufferPointer(code), 1, size, file);
    }
    fclose(file);
    return code;
}

// Under another name first, so that no other thread reads half of it.
static void remember(const char *path, ID3DBlob *code) {
    char draft[1100];
    snprintf(draft, sizeof draft, "%s.%lu", path, GetCurrentThreadId());
    FILE *file = fopen(draft, "wb");
    if (file) {
        fwrite(ID3D10Blob_GetBufferPointer(code), 1, ID3D10Blob_GetBufferSize(code), file);
        fclose(file);
        MoveFileExA(draft, path, MOVEFILE_REPLACE_EXISTING);
    }
}

__declspec(dllexport) HRESULT D3DCompile(const void *source, SIZE_T size, const char *name,
                                         const void *defines, void *includes, const char *entry,
                                         const char *profile, UINT flags, UINT effect_flags,
                                         ID3DBlob **code, ID3DBlob **messages) {
    const char *folder = getenv("FERROFX_FXC_CACHE");
    char path[1024];
    if (folder) {
        snprintf(path, sizeof path, "%s/%016llx-%s-%s-%x", folder, fnv1a(source, size), entry,
                 profile, flags);
        if ((*code = recall(path))) {
            return S_OK;
        }
    }
    Compile *compile = from_fxc("D3DCompile");
    const HRESULT status = compile(source, size, name, defines, includes, entry, profile, flags,
                                   effect_flags, code, messages);
    if (folder && SUCCEEDED(status)) {
        remember(path, *code);
    }
    return status;
}
