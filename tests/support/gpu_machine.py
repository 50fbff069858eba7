"""A folder that describes a machine with GPUs, for --sysroot."""

import os
import shutil

HOST_NAMESPACE = 0xEFFFFFFC


class Machine:
    def __init__(self, root):
        self.root = root
        self.flags = ("--sysroot", root)
        (root / "proc/1/ns").mkdir(parents=True)
        self.set_pid_namespace(HOST_NAMESPACE)

    def set_pid_namespace(self, number):
        """None hides it, as from an ordinary user."""
        link = self.root / "proc/1/ns/pid"
        link.unlink(missing_ok=True)
        if number is not None:
            link.symlink_to(f"pid:[{number}]")

    def write(self, path, text):
        """At once, as the kernel's files change."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.root / "draft"
        draft.write_text(f"{text}\n")
        draft.rename(file)

    def card(self, driver, address="0000:00:02.0", **files):
        """In the names of `files`, two underscores stand for a slash."""
        slot = f"\nPCI_SLOT_NAME={address}" if address else ""
        self.write("sys/class/drm/card0/device/uevent", f"DRIVER={driver}{slot}")
        self.write("sys/class/drm/card0/device/drm/renderD128/dev", "226:128")
        self.write("dev/dri/renderD128", "")
        for name, text in files.items():
            self.write("sys/class/drm/card0/" + name.replace("__", "/"), text)

    def client(self, pid, fdinfo, fd=5, name="game", target="/dev/dri/renderD128"):
        self.write(f"proc/{pid}/comm", name)
        link = self.root / f"proc/{pid}/fd/{fd}"
        if not link.is_symlink():
            link.parent.mkdir(exist_ok=True)
            os.symlink(target, link)
        self.write(f"proc/{pid}/fdinfo/{fd}", fdinfo)

    def end_process(self, pid):
        shutil.rmtree((self.root / f"proc/{pid}").rename(self.root / "ended"))

    def pmu(self, name, number, events, formats=None):
        folder = f"sys/bus/event_source/devices/{name}"
        self.write(f"{folder}/type", number)
        self.write(f"{folder}/cpumask", 0)
        for event, terms in events.items():
            self.write(f"{folder}/events/{event}", terms)
        for term, bits in (formats or {}).items():
            self.write(f"{folder}/format/{term}", bits)
