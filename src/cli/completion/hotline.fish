# Completion of hotline for fish.

function __hotline_suggest
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    set -l plain (string unescape -- "$typed")
    set -l lines ($program completion --suggest -- $words[2..] "$plain" 2>/dev/null)
    set -l head (string split --max 1 \t -- $lines[1])
    set -l lead "$head[2]"

    if test "$head[1]" = workload
        set -l workload (string escape -- $words[(math $lead + 2)..]) "$typed"
        complete --do-complete "$workload"
        return
    end

    set -l rest (string sub --start (math (string length -- $lead) + 1) -- "$plain")
    switch "$head[1]"
        case files
            __fish_complete_path "$rest"
        case folders
            __fish_complete_directories "$rest"
        case pids
            __fish_complete_pids
        case '*'
            string join \n -- $lines[2..]
    end | while read --line --local line
        printf '%s\n' "$lead$line"
    end
end

complete --command hotline --no-files --arguments '(__hotline_suggest)'
