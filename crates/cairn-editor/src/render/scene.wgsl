struct View {
    to_clip: mat4x4<f32>,
    to_shadow: mat4x4<f32>,
    // Toward the sun. W is the size in the world of a texel of the shadow map.
    sun: vec4<f32>,
    // W is the distance at which half of a colour is lost in the haze.
    eye: vec4<f32>,
    // W multiplies the depth of lines, to bring them in front of the faces that they lie on.
    up: vec4<f32>,
    haze: vec4<f32>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_test: sampler_comparison;

struct Corner {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) place: vec3<f32>,
    @location(3) fill: vec4<f32>,
    @location(4) rotation: vec4<f32>,
    @location(5) scale: vec3<f32>,
    @location(6) outline: vec4<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
}

fn turned(rotation: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn placed(corner: Corner) -> vec3<f32> {
    return corner.place + turned(corner.rotation, corner.position * corner.scale);
}

@vertex
fn cast_shadow(corner: Corner) -> @builtin(position) vec4<f32> {
    return view.to_shadow * vec4(placed(corner), 1.0);
}

@vertex
fn place_face(corner: Corner) -> Fragment {
    let position = placed(corner);
    // A normal scales by the cofactors, which unlike a division keep a zero normal zero.
    let normal = turned(corner.rotation, corner.normal * normalize(corner.scale.yzx * corner.scale.zxy));
    return Fragment(view.to_clip * vec4(position, 1.0), position, normal, corner.fill);
}

@vertex
fn place_line(corner: Corner) -> Fragment {
    let position = placed(corner);
    let clip = view.to_clip * vec4(position, 1.0);
    return Fragment(vec4(clip.xy, clip.z * view.up.w, clip.w), position, vec3(0.0), corner.outline);
}

fn sunlight(position: vec3<f32>, normal: vec3<f32>) -> f32 {
    let place = (view.to_shadow * vec4(position + normal * 2.5 * view.sun.w, 1.0)).xyz;
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    var lit = 0.0;
    for (var tap = 0; tap < 4; tap++) {
        let offset = (vec2(f32(tap % 2), f32(tap / 2)) - 0.5) * texel;
        lit += 0.25 * textureSampleCompareLevel(shadow_map, shadow_test, place.xy * vec2(0.5, -0.5) + 0.5 + offset, place.z);
    }
    return mix(lit, 1.0, smoothstep(0.85, 1.0, max(abs(place.x), abs(place.y))));
}

fn clearness(position: vec3<f32>) -> f32 {
    let share = distance(position, view.eye.xyz) / view.eye.w;
    return exp2(-share * share);
}

// Colours are sRGB. Light multiplies their squares, which is near enough to linear.
@fragment
fn shade_face(fragment: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    if dot(fragment.normal, fragment.normal) == 0.0 {
        return fragment.colour;
    }
    let normal = normalize(fragment.normal) * select(-1.0, 1.0, is_front);
    let toward_eye = normalize(view.eye.xyz - fragment.position);
    let lit = sunlight(fragment.position, normal);
    let sky = mix(vec3(0.16, 0.15, 0.16), vec3(0.36, 0.40, 0.48), 0.5 + 0.5 * dot(normal, view.up.xyz));
    let light = sky + 0.10 * max(dot(normal, toward_eye), 0.0) + vec3(0.72, 0.67, 0.58) * lit * max(dot(normal, view.sun.xyz), 0.0);
    // What is see-through is also glossy: a slope of water shows by how much sky it mirrors.
    let gloss = select(0.0, 1.0, fragment.colour.a < 0.99);
    let glint = (0.06 + 0.5 * gloss) * lit * pow(max(dot(normal, normalize(view.sun.xyz + toward_eye)), 0.0), 40.0 + 80.0 * gloss);
    let mirrored = gloss * vec3(0.45, 0.55, 0.62) * pow(1.0 - abs(dot(normal, toward_eye)), 3.0);
    let colour = sqrt(fragment.colour.rgb * fragment.colour.rgb * light + glint + mirrored);
    return vec4(mix(view.haze.rgb, colour, clearness(fragment.position)), fragment.colour.a);
}

@fragment
fn shade_line(fragment: Fragment) -> @location(0) vec4<f32> {
    return vec4(fragment.colour.rgb, fragment.colour.a * pow(clearness(fragment.position), 5.0));
}
