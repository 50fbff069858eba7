// A card's frequency, power, temperature and memory, from the files that its driver has in sysfs.
#pragma once

#include <memory>

#include "gpu/live/cards.h"
#include "gpu/live/source.h"

namespace hotline::gpu::live {

std::unique_ptr<Source> make_sensor_source(const host::System& system, const Card& card,
                                           bool with_frequency);

}  // namespace hotline::gpu::live
