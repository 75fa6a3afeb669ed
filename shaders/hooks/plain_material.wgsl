fn user_material(point: SurfacePoint, base: Material) -> Material {
    return base;
}
