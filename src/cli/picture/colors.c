#include "picture/colors.h"

#include <math.h>

static uint8_t encode_srgb(double light) {
    light = fmin(fmax(light, 0), 1);
    return (uint8_t)lround(
        255 * (light < 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055));
}

/* The matrices are those that define Björn Ottosson's Oklab. */
static rgb from_oklab(double lightness, double a, double b) {
    double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return (rgb){encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                 encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                 encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

void fill_color_map(rgb map[SHADES]) {
    for (int shade = 0; shade < SHADES; shade++) {
        double part = shade / ((double)SHADES - 1.0);
        double hue = (275 + 195 * pow(part, 1.35)) * M_PI / 180;
        double chroma = 0.02 + 0.06 * part + 0.125 * sin(M_PI * part);
        map[shade] = from_oklab(0.1 + 0.88 * part, chroma * cos(hue), chroma * sin(hue));
    }
}

void fill_diverging_map(rgb map[SHADES]) {
    for (int shade = 0; shade < SHADES; shade++) {
        double side = 2 * shade / ((double)SHADES - 1.0) - 1, part = fabs(side);
        double hue = (side < 0 ? 235 + 30 * part : 55 - 35 * part) * M_PI / 180;
        double chroma = 0.16 * sin(0.68 * M_PI * part);
        map[shade] = from_oklab(0.98 - 0.62 * part, chroma * cos(hue), chroma * sin(hue));
    }
}
