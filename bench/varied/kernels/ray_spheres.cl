// Shades the nearest sphere along each pixel's ray: float3, a helper that returns early.
typedef struct {
    float x, y, z, radius;
} Sphere;

float3 centre_of(Sphere sphere) { return (float3)(sphere.x, sphere.y, sphere.z); }

bool meets(float3 ray, Sphere sphere, float *distance) {
    float3 centre = centre_of(sphere);
    float along = dot(ray, centre);
    float slack = along * along - dot(centre, centre) + sphere.radius * sphere.radius;
    if (slack < 0)
        return false;
    *distance = along - sqrt(slack);
    return true;
}

kernel void ray_spheres(constant Sphere *spheres, global float *shade, int count) {
    int x = get_global_id(0), y = get_global_id(1), size = get_global_size(0);
    float3 ray = normalize((float3)((float)x / size - 0.5f, (float)y / size - 0.5f, 1.0f));
    float nearest = INFINITY, distance;
    int hit = -1;
    for (int i = 0; i < count; i++)
        if (meets(ray, spheres[i], &distance) && distance < nearest) {
            nearest = distance;
            hit = i;
        }
    float light = 0;
    if (hit >= 0)
        light = fmax(0.1f, -dot(ray, normalize(ray * nearest - centre_of(spheres[hit]))));
    shade[y * size + x] = light;
}
