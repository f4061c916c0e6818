foreach(name ring delay overlap)
    pulsepool_add_unit_test(${name} test_${name}.c)
endforeach()
