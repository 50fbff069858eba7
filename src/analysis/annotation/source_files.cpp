#include "analysis/annotation/source_files.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/error.h"
#include "base/names.h"
#include "base/resolved_path.h"
#include "base/users.h"
#include "symbols/text_fields.h"

namespace hotline::analysis {
namespace {

namespace fs = std::filesystem;

// Of languages that are compiled to machine code, ahead of time or not, and of their generators.
constexpr std::string_view kSourceEndings =
    " .c .h .i .ii .cc .cp .cpp .cxx .c++ .cppm .ixx .hh .hp .hpp .hxx .h++ .inc .incl .inl .ipp"
    " .tcc .tpp .txx .icc .def .m .mm .s .sx .asm .nasm .cu .cuh .cl .hip .ispc .rs .go .zig .d"
    " .di .swift .nim .cr .odin .v .sv .vala .mojo .f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08 .adb"
    " .ads .pas .pp .cob .cbl .hs .lhs .cmm .ml .mli .mll .mly .jl .java .kt .scala .cs .fs .dart"
    " .js .mjs .cjs .jsx .ts .tsx .wat .py .pyx .pxd .pxi .lua .erl .ex .y .yy .ypp .l .ll .lex"
    " .rl .re .gperf .xs .td .mlir .moc .ino .impl .tpl .lpp .lxx .yxx .pgc .vapi ";
// A generator's line directives name its template, such as loops.c.src.
constexpr std::string_view kTemplateEndings = " .in .src .tmpl .templ .m4 ";

struct Found {
  std::string path;
  bool is_copy = false;    // Under --prefix or --symfs.
  bool is_chosen = false;  // Within the folder that the user named for sources.
};

Found locate(std::string_view recorded, const SourceSearch& search) {
  if (!search.prefix.empty()) {
    for (uint32_t stripped = 0; stripped < search.prefix_strip; ++stripped) {
      const size_t slash = recorded.find('/', recorded.find_first_not_of('/'));
      if (slash == std::string_view::npos) break;
      recorded.remove_prefix(slash);
    }
    const fs::path inside = fs::path(recorded).relative_path().lexically_normal();
    return {fmt::format("{}/{}", search.prefix, recorded), true,
            !inside.native().starts_with("..") && fs::path(search.prefix).has_relative_path()};
  }
  std::string under_root = fmt::format("{}/{}", search.symfs, recorded);
  if (search.symfs.empty() || ::access(under_root.c_str(), F_OK) != 0)
    return {std::string(recorded)};
  return {std::move(under_root), true};
}

// The headers of the C++ library have no ending.
bool is_named_as_source(const fs::path& path) {
  const std::string ending = lower_case(path.extension().native());
  const auto is_among = [&](std::string_view endings) {
    return endings.find(' ' + ending + ' ') != std::string_view::npos;
  };
  if (is_among(kTemplateEndings)) return is_named_as_source(path.stem());
  if (!ending.empty()) return is_among(kSourceEndings);
  return path.native().find("/include/") != std::string::npos &&
         !path.filename().native().starts_with('.');
}

bool is_open_to(uid_t user, const std::string& path, const struct stat& file) {
  const ResolvedPath resolved(path, {.on_behalf_of = user});
  const std::optional<struct stat>& same = resolved.status();
  return same && same->st_dev == file.st_dev && same->st_ino == file.st_ino &&
         mode_allows(file, user, R_OK);
}

// We answer for what we or root built, but root's privilege opens nobody else's files to it.
bool is_open_to_owner(uid_t owner, const std::string& path, const struct stat& file) {
  if (!is_trusted(owner)) return is_open_to(owner, path, file);
  const std::optional<Account> caller = sudo_caller();
  return ::geteuid() != 0 || is_open_to(0, path, file) ||
         (caller && is_open_to(caller->user, path, file));
}

std::optional<SourceDoubt> doubt_without_checksum(const Found& found, int fd, FileStamp binary) {
  // A link can give any file any name.
  std::error_code error;
  const fs::path real = fs::canonical(found.path, error);
  if (!is_named_as_source(real)) return SourceDoubt::NotNamedAsSource;
  struct stat status{};
  ::fstat(fd, &status);
  if (!found.is_chosen && !is_open_to_owner(binary.owner, real, status))
    return SourceDoubt::Private;
  if (stamp_of(fd).value_or(binary).modified <= binary.modified) return std::nullopt;
  return found.is_copy ? SourceDoubt::NewerCopy : SourceDoubt::Newer;
}

}  // namespace

SourceFile::SourceFile(const SourceClaim& claim, const SourceSearch& search) {
  const Found found = locate(claim.path, search);
  const Descriptor file = open_regular_file(found.path);
  if (!file || std::cmp_greater(::lseek(file.get(), 0, SEEK_END), kMaxSize)) return;
  ::lseek(file.get(), 0, SEEK_SET);
  if (claim.checksum == nullptr) doubt_ = doubt_without_checksum(found, file.get(), claim.binary);
  if (doubt_ && doubt_ != SourceDoubt::NewerCopy) return;
  try {
    bytes_ = FileBytes::of_descriptor(file.get(), found.path);
  } catch (const Error&) {
    return;
  }
  if (claim.checksum != nullptr && !binary::has_checksum(bytes_.bytes(), *claim.checksum)) {
    doubt_ = SourceDoubt::OtherChecksum;
  } else if (bytes_.bytes().size() <= kMaxSize) {
    find_lines();
  }
}

void SourceFile::find_lines() {
  const std::string_view text = bytes_.text();
  symbols::for_each_line(text, [&](std::string_view line) {
    line_starts_.push_back(static_cast<uint32_t>(line.data() - text.data()));
  });
  line_starts_.push_back(static_cast<uint32_t>(text.size()));
}

std::string_view SourceFile::line(uint32_t number) const {
  if (number == 0 || number >= line_starts_.size()) return {};
  const uint32_t start = line_starts_[number - 1];
  const std::string_view text = bytes_.text().substr(start, line_starts_[number] - start);
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

const SourceFile& SourceFiles::at(const SourceClaim& claim) {
  Key key(claim.path, claim.checksum != nullptr ? *claim.checksum : binary::SourceChecksum(),
          claim.binary.owner, claim.binary.modified);
  const std::scoped_lock lock(mutex_);
  return files_.try_emplace(std::move(key), claim, search_).first->second;
}

}  // namespace hotline::analysis
