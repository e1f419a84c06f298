load_from:
  - python_module:
      module_name: shared.definitions
      location_name: pressbox
