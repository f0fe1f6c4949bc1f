/* The formats for scripts. */
#include "format/json.h"
#include "format/yaml.h"
#include "render/renderer.h"

const Renderer json_renderer = {.document = json_write};
const Renderer yaml_renderer = {.document = yaml_write};
const Renderer policy_renderer = {.policy = yaml_write_editable};
