// Rings that are chosen at run time. They are not part of <polymul/polymul.hpp>.
#pragma once

#include <polymul/dynamic/ntt.hpp>
#include <polymul/dynamic/ring.hpp>
