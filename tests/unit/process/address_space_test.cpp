#include "process/address_space.h"

#include <gtest/gtest.h>

#include <random>

namespace hotline::process {
namespace {

constexpr size_t kAddresses = 64;
using Owners = std::vector<ImageId>;  // The simplest model: an owner for each address.

// Returns the model of each version.
std::vector<Owners> map_at_random(AddressSpace& space, Owners owners, std::mt19937& random) {
  std::vector<Owners> versions{owners};
  for (size_t count = random() % 12; count > 0; --count) {
    const size_t start = random() % kAddresses;
    const size_t size = random() % (kAddresses - start);
    const auto image = ImageId::at(random() % 1000);
    space.add(versions.size(), {start}, size, image);
    std::fill_n(owners.begin() + start, size, image);
    versions.push_back(owners);
  }
  return versions;
}

void expect_same(const AddressSpace& space, const std::vector<Owners>& versions) {
  for (size_t version = 0; version < versions.size(); ++version) {
    for (size_t address = 0; address < kAddresses; ++address) {
      const Region region = space.find({address}, version);
      ASSERT_TRUE(region.contains({address}));
      for (size_t at = region.first.value; at <= region.last.value && at < kAddresses; ++at) {
        ASSERT_EQ(region.image, versions[version][at]);
      }
    }
  }
}

TEST(AddressSpace, AgreesWithAPlainModelThroughOverlapsAndForks) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::mt19937 random(seed);
    AddressSpace parent;
    const auto before_fork = map_at_random(parent, Owners(kAddresses, ImageId::none()), random);
    AddressSpace child;
    child.inherit(parent);
    const auto in_child = map_at_random(child, before_fork.back(), random);
    parent.add(100, {0}, kAddresses, ImageId::at(5000));  // The child must not see this one.
    parent.seal();
    child.seal();
    expect_same(parent, before_fork);
    expect_same(child, in_child);
  }
}

}  // namespace
}  // namespace hotline::process
