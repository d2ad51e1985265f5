# A program of its own, because it replaces operator new.
antidrift_test(resolver_allocation_test antidrift_resolver antidrift_lab_main)
