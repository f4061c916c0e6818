foreach(name ring delay windows param overlap)
    pulsepool_add_unit_test(${name} test_${name}.c)
endforeach()
