"""The NBA's schemas: `inputs` for what is read and derived from it, `outputs` for what editions carry."""
