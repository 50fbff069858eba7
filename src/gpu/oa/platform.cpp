#include "gpu/oa/platform.h"

#include <fmt/core.h>

namespace hotline::gpu::oa {
namespace {

using enum ReportLayout::Id;

struct Family {
  Platform platform;
  std::string_view pci_ids;
};

constexpr Family kFamilies[] = {
    {{"haswell", 7, "hsw", Haswell, 7},
     "0402 0406 040a 040b 040e 0412 0416 041a 041b 041e 0422 0426 042a 042b 042e 0a02 0a06 0a0a "
     "0a0b 0a0e 0a12 0a16 0a1a 0a1b 0a1e 0a22 0a26 0a2a 0a2b 0a2e 0c02 0c06 0c0a 0c0b 0c0e 0c12 "
     "0c16 0c1a 0c1b 0c1e 0c22 0c26 0c2a 0c2b 0c2e 0d02 0d06 0d0a 0d0b 0d0e 0d12 0d16 0d1a 0d1b "
     "0d1e 0d22 0d26 0d2a 0d2b 0d2e"},
    {{"broadwell", 8, "bdw", Gen8, 7},
     "1602 1606 160a 160b 160d 160e 1612 1616 161a 161b 161d 161e 1622 1626 162a 162b 162d 162e "
     "1632 1636 163a 163b 163d 163e"},
    {{"cherryview", 8, "chv", Gen8, 7}, "22b0 22b1 22b2 22b3"},
    {{"skylake", 9, "", Gen8, 7}, "1902 1906 190a 190b 190e 1913 1915 1917"},
    {{"skylake", 9, "sklgt2", Gen8, 7}, "1912 1916 191a 191b 191d 191e 1921"},
    {{"skylake", 9, "sklgt3", Gen8, 7}, "1923 1926 1927 192a 192b 192d"},
    {{"skylake", 9, "sklgt4", Gen8, 7}, "1932 193a 193b 193d"},
    {{"broxton", 9, "bxt", Gen8, 6}, "0a84 1a84 1a85 5a84 5a85"},
    {{"kabylake", 9, "", Gen8, 7}, "5902 5906 5908 590a 590b 590e 5913 5915 593b"},
    {{"kabylake", 9, "kblgt2", Gen8, 7}, "5912 5916 5917 591a 591b 591c 591d 591e 5921 87c0"},
    {{"kabylake", 9, "kblgt3", Gen8, 7}, "5923 5926 5927"},
    {{"geminilake", 9, "glk", Gen8, 6}, "3184 3185"},
    {{"coffeelake", 9, "", Gen8, 7}, "3e90 3e93 3e99 3e9c 3ea1 3ea4"},
    {{"coffeelake", 9, "cflgt2", Gen8, 7},
     "3e91 3e92 3e94 3e96 3e98 3e9a 3e9b 3ea0 3ea3 3ea9 87ca"},
    {{"coffeelake", 9, "cflgt3", Gen8, 7}, "3ea2 3ea5 3ea6 3ea7 3ea8"},
    {{"cometlake", 9, "", Gen8, 7}, "9b21 9ba2 9ba4 9ba5 9ba8 9baa 9bac"},
    {{"cometlake", 9, "cflgt2", Gen8, 7}, "9b41 9bc2 9bc4 9bc5 9bc6 9bc8 9bca 9bcc 9be6 9bf6"},
    {{"cannonlake", 10, "cnl", Gen8, 7},
     "5a40 5a41 5a42 5a44 5a49 5a4a 5a4c 5a50 5a51 5a52 5a54 5a59 5a5a 5a5c"},
    {{"icelake", 11, "icl", Gen8, 7},
     "8a50 8a51 8a52 8a53 8a54 8a56 8a57 8a58 8a59 8a5a 8a5b 8a5c 8a5d 8a70 8a71"},
    {{"elkhartlake", 11, "ehl", Gen8, 7}, "4541 4551 4555 4557 4570 4571"},
    {{"jasperlake", 11, "ehl", Gen8, 7}, "4e51 4e55 4e57 4e61 4e71"},
    {{"tigerlake", 12, "tglgt1", Gen8, 7}, "9a60 9a68 9a70"},
    {{"tigerlake", 12, "tglgt2", Gen8, 7}, "9a40 9a49 9a59 9a78 9ac0 9ac9 9ad9 9af8"},
    {{"rocketlake", 12, "rkl", Gen8, 7}, "4c80 4c8a 4c8b 4c8c 4c90 4c9a"},
    {{"dg1", 12, "dg1", Gen8, 7}, "4905 4906 4907 4908 4909"},
    {{"alderlake_s", 12, "adl", Gen8, 7}, "4680 4682 4688 468a 468b 4690 4692 4693"},
    {{"raptorlake_s", 12, "adl", Gen8, 7}, "a780 a781 a782 a783 a788 a789 a78a a78b"},
    {{"alderlake_p", 12, "adl", Gen8, 7},
     "4626 4628 462a 46a0 46a1 46a2 46a3 46a6 46a8 46aa 46b0 46b1 46b2 46b3 46c0 46c1 46c2 46c3 "
     "a720 a721 a7a0 a7a1 a7a8 a7a9 a7aa a7ab a7ac a7ad"},
    {{"alderlake_n", 12, "adl", Gen8, 7}, "46d0 46d1 46d2 46d3 46d4"},
    {{"dg2", 12, "acmgt1", XeHpg, 8}, "5693 5694 5695 56a5 56a6 56b0 56b1 56ba 56bb 56bc 56bd"},
    {{"dg2", 12, "acmgt2", XeHpg, 8}, "5696 5697 56a3 56a4 56b2 56b3"},
    {{"dg2", 12, "acmgt3", XeHpg, 8}, "5690 5691 5692 56a0 56a1 56a2 56be 56bf"},
    {{"ats_m", 12, "acmgt1", XeHpg, 8}, "56c1"},
    {{"ats_m", 12, "acmgt3", XeHpg, 8}, "56c0 56c2"},
    {{"meteorlake", 12, "mtlgt2", XeHpg, 8}, "7d40 7d41 7d45 7d60 7d67"},
    {{"meteorlake", 12, "mtlgt3", XeHpg, 8}, "7d51 7d55 7dd1 7dd5"},
    {{"meteorlake", 12, "", XeHpg, 8}, "b640"},
    {{"pontevecchio", 12, "pvc", Gen8, 8},
     "0b69 0b6e 0bd4 0bd5 0bd6 0bd7 0bd8 0bd9 0bda 0bdb 0be0 0be1 0be5"},
    {{"lunarlake", 20, "lnl", Xe2, 8}, "6420 64a0 64b0"},
    {{"battlemage", 20, "bmg", Xe2, 8},
     "e202 e209 e20b e20c e20d e210 e211 e212 e216 e220 e221 e222 e223"},
    {{"pantherlake", 30, "ptl", Xe2, 10},
     "b080 b081 b082 b083 b084 b085 b086 b087 b08f b090 b0a0 b0b0 fd80 fd81"},
};

}  // namespace

const Platform* Platform::find(uint32_t pci_id) {
  const std::string digits = fmt::format("{:04x}", pci_id);
  for (const Family& family : kFamilies) {
    if (family.pci_ids.find(digits) != std::string_view::npos) return &family.platform;
  }
  return nullptr;
}

Platform Platform::guess(const ReportLayout& layout, Driver driver) {
  const ReportLayout::Id media_companion = driver == Driver::I915 ? XeHpg : Xe2;
  const ReportLayout::Id render = layout.id == Media ? media_companion : layout.id;
  return {"unknown", render == Haswell ? 7 : render == Xe2 ? 20 : 12, "", render};
}

}  // namespace hotline::gpu::oa
