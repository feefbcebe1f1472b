// A sun, and a sky over a ground. Fur this rough is all but matte.

fn light(albedo: vec3f, normal: vec3f) -> vec3f {
    let ambient = mix(view.ground, view.sky, 0.5 + 0.5 * normal.y);
    return albedo * (ambient + view.sun * max(dot(normal, view.to_sun), 0.0));
}
