foreach(name xcb-ewmh xcb-icccm xcb-randr xcb-sync wayland-client gtk+-3.0 gtk-layer-shell-0 x11)
  pkg_check_modules(${name} REQUIRED IMPORTED_TARGET GLOBAL ${name})
endforeach()

antidrift_subfolders()
