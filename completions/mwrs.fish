# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_mwrs_global_optspecs
    string join \n h/help V/version
end

function __fish_mwrs_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_mwrs_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_mwrs_using_subcommand
    set -l cmd (__fish_mwrs_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c mwrs -n "__fish_mwrs_needs_command" -s h -l help -d 'Print help'
complete -c mwrs -n "__fish_mwrs_needs_command" -s V -l version -d 'Print version'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "plan" -d 'Show each cluster\'s status and the next wave'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "explain" -d 'Say why a rollout is where it is, and what to do about it'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "check" -d 'Find what is wrong with manifests; needs no hub'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "fix" -d 'Turn findings into edits, and print them as a diff or write them'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "diff" -d 'Show what merging manifests does to the fleet'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "simulate" -d 'Rehearse every wave to the end, with what-ifs'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "health" -d 'Show how the hub reads a template\'s health rules at each moment of a release; needs no hub'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "placement" -d 'Show which clusters a Placement selects, and why not the others'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "wait" -d 'Follow a live rollout until it ends or is stuck'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "snapshot" -d 'Save the hub\'s state as one YAML file that every command reads back'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "schema" -d 'Print the JSON Schema of `-o json`'
complete -c mwrs -n "__fish_mwrs_needs_command" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand plan" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l cluster -l target -d 'Tell the story of one cluster (or machine, or worker)' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand explain" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand check" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s f -l filename -d 'A file, a folder, or - to print stdin with its fixes' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l write -d 'Make the edits in the files, instead of printing a diff'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand fix" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l base -d 'Compare with these files or this snapshot [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l previous -d 'The manifests before the change; those that -f lacks count as deleted' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l since -d 'For --previous take the same -f, -k and --render at the merge base of this git revision and HEAD' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l max-blast -d 'Exit 1 if a bad release would reach more than N or N% of the selected clusters' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand diff" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l duration -d 'How long a target (a cluster or a machine) takes to report' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l fail -d 'These targets fail: a name, a glob or a label selector' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l offline -d 'These targets never report' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l slow -d 'These targets take longer to report' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l max-blast -d 'Exit 1 if the bad release reaches more than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l bad-release -d 'Every target that gets the new template fails: how far does it spread?'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l recover -d 'Targets that are failing, silent or unavailable today succeed too'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand simulate" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l object -d 'Also run the rules on these live objects, as `kubectl get -o yaml` prints them on a managed cluster' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand health" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand placement" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l timeout -d 'Give up after this long; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l grace -d 'Give up once a rollout has been stuck for this long' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s o -l output -d 'The output format' -r -f -a "table\t''
wide\t'A table with every row'
json\t''
yaml\t''
markdown\t'For a pull-request comment'
github\t'Findings as GitHub Actions annotations'"
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l max-size -d 'The most characters of Markdown; the verdict and deletions are never cut' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l fail-on -d 'Exit 1 on: changes, deletes, prunes, failed, stuck, unknown, errors, warnings, or a finding code' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l max-wave -d 'Exit 1 if a wave is larger than N or N% of the selected targets' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l waive -d 'Set findings with this code aside; the annotation mwrs/waive does so for one object' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s f -l filename -d 'Also wait until the hub has these manifests, as after a push to GitOps' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand wait" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l output-file -d 'Write this file, whole or not at all [default: stdout]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -s f -l filename -d 'A file, a folder or - for stdin; each -f, -k and --render is laid over the ones before [default: the live hub]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -s k -l kustomize -d 'A folder, as rendered by the kustomize or kubectl on PATH' -r -f -a "(__fish_complete_directories)"
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l render -d 'The output of a shell command, such as \'helm template ./chart\'' -r -f -a "(__fish_complete_command)"
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -s n -l namespace -d 'Only this namespace; also that of objects which name none' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -s l -l selector -d 'Only the rollouts with these labels, such as team=shop,tier!=test' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l controller -d 'Only these controllers\' rollouts' -r -f -a "ocm\t''
fleet\t''
karmada\t''
cluster-api\t''
gardener\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l now -d 'The clock, in RFC 3339 [default: a snapshot\'s capture time, else the real time]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l ocm-version -d 'The OCM release to model: 1.0, 1.1, 1.2 or 1.3 [default: detected, else the newest]' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l acm-version -d 'The same, by the number of Red Hat Advanced Cluster Management, such as 2.14' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l stuck-after -d 'How long a silent target still counts as in flight' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l max-age -d 'Refuse a snapshot that is older than this' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l kubeconfig -d 'The hub\'s kubeconfig [default: $KUBECONFIG, ~/.kube/config, or the pod\'s credentials]' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l context -d 'The kubeconfig context of the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l server -d 'The hub\'s address, in place of the context\'s' -r -f
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l user -d 'The kubeconfig user, in place of the context\'s' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l token -d 'A bearer token for the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l as -d 'Act as this user or service account on the hub' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l as-group -d 'Act as a member of this group; may be repeated' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l insecure-skip-tls-verify -d 'Do not check the hub\'s certificate' -r -f -a "true\t''
false\t''"
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l request-timeout -d 'How long one request may take; 0 waits for ever' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l workload-kubeconfig -d 'The kubeconfig of the cluster that holds the Nodes (Cluster API, Gardener)' -r -F
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l workload-context -d 'The context of the cluster that holds the Nodes' -r
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l live -d 'Lay the files over the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -s A -l all-namespaces -d 'Every namespace of the live hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l add-ons -d 'Also every OCM add-on of the hub or the snapshot; cma/NAME gives one'
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l allow-empty -d 'Succeed even if there is nothing in scope'
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -l show-secrets -d 'Print Secret values instead of hiding them'
complete -c mwrs -n "__fish_mwrs_using_subcommand snapshot" -s h -l help -d 'Print help'
complete -c mwrs -n "__fish_mwrs_using_subcommand completions" -s h -l help -d 'Print help'
complete -c mwrs -n "__fish_mwrs_using_subcommand schema" -s h -l help -d 'Print help (see more with \'--help\')'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "plan" -d 'Show each cluster\'s status and the next wave'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "explain" -d 'Say why a rollout is where it is, and what to do about it'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "check" -d 'Find what is wrong with manifests; needs no hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "fix" -d 'Turn findings into edits, and print them as a diff or write them'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "diff" -d 'Show what merging manifests does to the fleet'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "simulate" -d 'Rehearse every wave to the end, with what-ifs'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "health" -d 'Show how the hub reads a template\'s health rules at each moment of a release; needs no hub'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "placement" -d 'Show which clusters a Placement selects, and why not the others'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "wait" -d 'Follow a live rollout until it ends or is stuck'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "snapshot" -d 'Save the hub\'s state as one YAML file that every command reads back'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "schema" -d 'Print the JSON Schema of `-o json`'
complete -c mwrs -n "__fish_mwrs_using_subcommand help; and not __fish_seen_subcommand_from plan explain check fix diff simulate health placement wait snapshot completions schema help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'
