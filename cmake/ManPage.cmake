# Makes the man page PAGE from PROGRAM's --help, whose headings are single words on a line.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)

string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REPLACE "'" "\\(aq" help "${help}")
string(REPLACE "\n." "\n\\&." help "${help}")
string(REGEX MATCHALL "\n\n[A-Z][a-z]+\n" headings "${help}")
foreach(heading IN LISTS headings)
    string(STRIP "${heading}" title)
    string(TOUPPER "${title}" title)
    string(REPLACE "${heading}" "\n.SH ${title}\n.nf\n" help "${help}")
endforeach()

file(WRITE ${PAGE} ".TH PULSEPOOL 1 \"\" \"pulsepool ${VERSION}\"
.SH NAME
pulsepool \\- streaming pooling for audio, video and arrays
.SH SYNOPSIS
.nf
${help}.SH SEE ALSO
The manual, in share/doc/pulsepool/docs under the same prefix.
")
