// Where the user says that binaries and symbols are.
#pragma once

#include <string>
#include <vector>

namespace hotline::symbols {

struct SearchOptions {
  std::string symfs;                      // Stands for the recorded machine's root folder.
  std::string kallsyms;                   // A copy of the recorded kernel's /proc/kallsyms.
  std::string vmlinux;                    // The recorded kernel's file.
  std::vector<std::string> symbol_paths;  // Folders that are searched by build id.
};

}  // namespace hotline::symbols
