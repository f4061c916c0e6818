pulsepool_add_test(pool_properties test_properties.c)
pulsepool_add_unit_test(window test_window.c)
pulsepool_add_test(accuracy test_accuracy.c)
