#include "parameter_rows.glsl"
