#include "text/script/memory_text.h"

#include <linux/perf_event.h>

#include <bit>
#include <initializer_list>

namespace hotline::text {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr size_t kNumberWidth = 16;
// Fits the usual descriptions, so that the columns after them line up.
constexpr size_t kSourceWidth = 71;
constexpr std::string_view kUnknown = "N/A";

// The names of the bits that are set, lowest first. A bit with an empty name is left out.
void put_bits(uint64_t bits, Names names, TextBuffer& out) {
  const size_t before = out.size();
  for (const std::string_view name : names) {
    if ((bits & 1) != 0 && !name.empty()) {
      if (out.size() > before) out.put(" or ");
      out.put(name);
    }
    bits >>= 1;
  }
  if (out.size() == before) out.put(kUnknown);
}

// The name of the lowest bit that is set.
std::string_view first_bit(uint64_t bits, Names names) {
  const size_t lowest = std::countr_zero(bits);
  return lowest < names.size() ? names.begin()[lowest] : "No";
}

void put_numbered_level(perf_mem_data_src source, TextBuffer& out) {
  constexpr std::string_view kHops[] = {"", "core, same node ", "node, same socket ",
                                        "socket, same board ", "board "};
  constexpr std::string_view kLevels[] = {"",
                                          "L1",
                                          "L2",
                                          "L3",
                                          "L4",
                                          "L2 MHB",
                                          "Memory-side Cache",
                                          "Unknown level 7",
                                          "Uncached",
                                          "CXL",
                                          "I/O",
                                          "Any cache",
                                          "LFB/MAB",
                                          "RAM",
                                          "PMEM"};
  if (source.mem_remote != 0) out.put("Remote ");
  if (source.mem_hops < std::size(kHops)) out.put(kHops[source.mem_hops]);
  out.put(kLevels[source.mem_lvl_num]);
}

// Newer processors give the level as a number, and older ones as bits.
void put_level(perf_mem_data_src source, TextBuffer& out) {
  if (source.mem_lvl_num != 0 && source.mem_lvl_num != PERF_MEM_LVLNUM_NA) {
    put_numbered_level(source, out);
  } else {
    const uint64_t levels = source.mem_lvl / PERF_MEM_LVL_L1;
    put_bits(levels,
             {"L1", "LFB/MAB", "L2", "L3", "Local RAM", "Remote RAM (1 hop)", "Remote RAM (2 hops)",
              "Remote Cache (1 hop)", "Remote Cache (2 hops)", "I/O", "Uncached"},
             out);
    if (levels == 0) return;
  }
  out.put(' ');
  if ((source.mem_lvl & PERF_MEM_LVL_HIT) != 0) {
    out.put("hit");
  } else if ((source.mem_lvl & PERF_MEM_LVL_MISS) != 0) {
    out.put("miss");
  }
}

void put_blocker(uint64_t bits, TextBuffer& out) {
  if (bits == 0 || (bits & PERF_MEM_BLK_NA) != 0) return out.put(" N/A");
  if ((bits & PERF_MEM_BLK_DATA) != 0) out.put(" Data");
  if ((bits & PERF_MEM_BLK_ADDR) != 0) out.put(" Addr");
}

void put_source(perf_mem_data_src source, TextBuffer& out) {
  constexpr int kSnoopBits = 5;
  const size_t end = out.size() + kNumberWidth + kSourceWidth;
  out.hex(source.val, kNumberWidth);
  out.put(" |OP ");
  out.put(first_bit(source.mem_op, {kUnknown, "LOAD", "STORE", "PFETCH", "EXEC"}));
  out.put("|LVL ");
  put_level(source, out);
  out.put("|SNP ");
  put_bits(source.mem_snoop | source.mem_snoopx << kSnoopBits,
           {kUnknown, "None", "Hit", "Miss", "HitM", "Fwd", "Peer"}, out);
  out.put("|TLB ");
  put_bits(source.mem_dtlb, {kUnknown, "", "", "L1", "L2", "Walker", "Fault"}, out);
  if ((source.mem_dtlb & PERF_MEM_TLB_HIT) != 0) out.put(" hit");
  if ((source.mem_dtlb & PERF_MEM_TLB_MISS) != 0) out.put(" miss");
  out.put("|LCK ");
  out.put(first_bit(source.mem_lock, {kUnknown, "Yes"}));
  out.put("|BLK ");
  put_blocker(source.mem_blk, out);
  if (out.size() < end) out.repeat(' ', end - out.size());
}

}  // namespace

void put_memory_access(const MemoryAccess& access, FieldSet fields, TextBuffer& out) {
  if (fields.has(Field::DataSrc)) put_source({.val = access.source}, out);
  if (fields.has(Field::Weight)) out.decimal(access.weight, kNumberWidth);
  if (fields.has(Field::InsLat)) out.decimal(access.instruction_latency, kNumberWidth);
  if (fields.has(Field::RetireLat)) out.decimal(access.retire_latency, kNumberWidth);
}

}  // namespace hotline::text
