// Writing a 3D texture of four half floats. On OpenGL a kernel can store only to its first layer,
// so the feature `staged` fills a buffer instead, which is then copied.

@if(!staged) import package::support::finite::LARGEST_HALF_FLOAT;
@if(staged) import package::support::halves::packed_halves;

@if(!staged) var voxels_out: texture_storage_3d<rgba16float, write>;
@if(staged) var<storage, read_write> staged_voxels: array<vec2u>;
// Only its size is read.
@if(staged) var staged_for: texture_3d<f32>;

@if(!staged)
fn store_voxel(voxel: vec3i, value: vec4f) {
    textureStore(voxels_out, voxel, min(value, vec4f(LARGEST_HALF_FLOAT)));
}

@if(staged)
fn store_voxel(voxel: vec3i, value: vec4f) {
    // A row is padded to 256 bytes.
    let size = vec3i(textureDimensions(staged_for));
    let index = voxel.x + ((size.x + 31) & -32) * (voxel.y + size.y * voxel.z);
    staged_voxels[index] = packed_halves(value);
}
