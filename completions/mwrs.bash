_mwrs() {
    local i cur prev opts cmd
    COMPREPLY=()
    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
        cur="$2"
    else
        cur="${COMP_WORDS[COMP_CWORD]}"
    fi
    prev="$3"
    cmd=""
    opts=""

    for i in "${COMP_WORDS[@]:0:COMP_CWORD}"
    do
        case "${cmd},${i}" in
            ",$1")
                cmd="mwrs"
                ;;
            mwrs,check)
                cmd="mwrs__subcmd__check"
                ;;
            mwrs,completions)
                cmd="mwrs__subcmd__completions"
                ;;
            mwrs,diff)
                cmd="mwrs__subcmd__diff"
                ;;
            mwrs,explain)
                cmd="mwrs__subcmd__explain"
                ;;
            mwrs,fix)
                cmd="mwrs__subcmd__fix"
                ;;
            mwrs,health)
                cmd="mwrs__subcmd__health"
                ;;
            mwrs,help)
                cmd="mwrs__subcmd__help"
                ;;
            mwrs,new)
                cmd="mwrs__subcmd__new"
                ;;
            mwrs,placement)
                cmd="mwrs__subcmd__placement"
                ;;
            mwrs,plan)
                cmd="mwrs__subcmd__plan"
                ;;
            mwrs,schema)
                cmd="mwrs__subcmd__schema"
                ;;
            mwrs,simulate)
                cmd="mwrs__subcmd__simulate"
                ;;
            mwrs,snapshot)
                cmd="mwrs__subcmd__snapshot"
                ;;
            mwrs,undo)
                cmd="mwrs__subcmd__undo"
                ;;
            mwrs,wait)
                cmd="mwrs__subcmd__wait"
                ;;
            mwrs__subcmd__help,check)
                cmd="mwrs__subcmd__help__subcmd__check"
                ;;
            mwrs__subcmd__help,completions)
                cmd="mwrs__subcmd__help__subcmd__completions"
                ;;
            mwrs__subcmd__help,diff)
                cmd="mwrs__subcmd__help__subcmd__diff"
                ;;
            mwrs__subcmd__help,explain)
                cmd="mwrs__subcmd__help__subcmd__explain"
                ;;
            mwrs__subcmd__help,fix)
                cmd="mwrs__subcmd__help__subcmd__fix"
                ;;
            mwrs__subcmd__help,health)
                cmd="mwrs__subcmd__help__subcmd__health"
                ;;
            mwrs__subcmd__help,help)
                cmd="mwrs__subcmd__help__subcmd__help"
                ;;
            mwrs__subcmd__help,new)
                cmd="mwrs__subcmd__help__subcmd__new"
                ;;
            mwrs__subcmd__help,placement)
                cmd="mwrs__subcmd__help__subcmd__placement"
                ;;
            mwrs__subcmd__help,plan)
                cmd="mwrs__subcmd__help__subcmd__plan"
                ;;
            mwrs__subcmd__help,schema)
                cmd="mwrs__subcmd__help__subcmd__schema"
                ;;
            mwrs__subcmd__help,simulate)
                cmd="mwrs__subcmd__help__subcmd__simulate"
                ;;
            mwrs__subcmd__help,snapshot)
                cmd="mwrs__subcmd__help__subcmd__snapshot"
                ;;
            mwrs__subcmd__help,undo)
                cmd="mwrs__subcmd__help__subcmd__undo"
                ;;
            mwrs__subcmd__help,wait)
                cmd="mwrs__subcmd__help__subcmd__wait"
                ;;
            *)
                ;;
        esac
    done

    case "${cmd}" in
        mwrs)
            opts="-h -V --help --version plan explain undo new check fix diff simulate health placement wait snapshot completions schema help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 1 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__check)
            opts="-f -k -n -o -A -l -h --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --selector --controller --add-ons --stuck-after --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --stuck-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__completions)
            opts="-h --help bash elvish fish powershell zsh"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__diff)
            opts="-k -n -o -f -A -l -h --base --previous --since --max-blast --max-duration --approved --shown --approved-at --ahead --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --filename --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --selector --controller --add-ons --stuck-after --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --base)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --previous)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --since)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-blast)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-duration)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --approved)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --shown)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --approved-at)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ahead)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --stuck-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__explain)
            opts="-f -k -n -o -A -l -h --target --cluster --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --selector --controller --add-ons --stuck-after --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --cluster)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --target)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --stuck-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__fix)
            opts="-k -n -o -f -l -h --write --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --filename --selector --controller --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__health)
            opts="-f -k -n -o -A -l -h --object --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --selector --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --object)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help)
            opts="plan explain undo new check fix diff simulate health placement wait snapshot completions schema help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__check)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__completions)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__diff)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__explain)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__fix)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__health)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__help)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__new)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__placement)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__plan)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__schema)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__simulate)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__snapshot)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__undo)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__help__subcmd__wait)
            opts=""
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 3 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__new)
            opts="-k -f -n -h --select --canary --set --kustomize --render --now --ocm-version --acm-version --allow-empty --filename --namespace --show-secrets --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --select)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --canary)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --set)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__placement)
            opts="-f -k -n -o -A -l -h --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --selector --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__plan)
            opts="-f -k -n -o -A -l -h --watch --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --selector --controller --add-ons --stuck-after --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --stuck-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__schema)
            opts="-h --help report placement"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__simulate)
            opts="-f -k -n -o -A -l -h --duration --fail --offline --slow --bad-release --recover --max-blast --max-duration --suggest --clusters --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --selector --controller --add-ons --stuck-after --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --duration)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --offline)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --slow)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-blast)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-duration)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --clusters)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --stuck-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__snapshot)
            opts="-f -k -n -A -h --output-file --clusters --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --controller --add-ons --show-secrets --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --output-file)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --clusters)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__undo)
            opts="-f -k -n -A -h --to --filename --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --live --max-age --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --show-secrets --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --to)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --max-age)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
        mwrs__subcmd__wait)
            opts="-k -n -o -f -A -l -h --timeout --grace --kustomize --render --namespace --now --ocm-version --acm-version --allow-empty --output --also --max-size --waive --max-wave --filename --all-namespaces --kubeconfig --context --server --user --token --as --as-group --insecure-skip-tls-verify --request-timeout --workload-kubeconfig --workload-context --selector --controller --add-ons --stuck-after --show-secrets --fail-on --help"
            if [[ ${cur} == -* || ${COMP_CWORD} -eq 2 ]] ; then
                COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
                return 0
            fi
            case "${prev}" in
                --timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --grace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kustomize)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                -k)
                    COMPREPLY=()
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o plusdirs
                    fi
                    return 0
                    ;;
                --render)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --namespace)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -n)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --now)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --ocm-version)
                    COMPREPLY=($(compgen -W "1.0 1.1 1.2 1.3 1.4" -- "${cur}"))
                    return 0
                    ;;
                --acm-version)
                    COMPREPLY=($(compgen -W "2.10 2.11 2.12 2.13 2.14 2.15 2.16 2.17 5.0 5.1" -- "${cur}"))
                    return 0
                    ;;
                --output)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                -o)
                    COMPREPLY=($(compgen -W "table wide json yaml markdown github" -- "${cur}"))
                    return 0
                    ;;
                --also)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --max-size)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --waive)
                    COMPREPLY=($(compgen -W "agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                --max-wave)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --filename)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -f)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --server)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --user)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --token)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --as-group)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --insecure-skip-tls-verify)
                    COMPREPLY=($(compgen -W "true false" -- "${cur}"))
                    return 0
                    ;;
                --request-timeout)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --workload-kubeconfig)
                    local oldifs
                    if [ -n "${IFS+x}" ]; then
                        oldifs="$IFS"
                    fi
                    IFS=$'\n'
                    COMPREPLY=($(compgen -f "${cur}"))
                    if [ -n "${oldifs+x}" ]; then
                        IFS="$oldifs"
                    fi
                    if [[ "${BASH_VERSINFO[0]}" -ge 4 ]]; then
                        compopt -o filenames
                    fi
                    return 0
                    ;;
                --workload-context)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --selector)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                -l)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --controller)
                    COMPREPLY=($(compgen -W "ocm fleet karmada cluster-api gardener" -- "${cur}"))
                    return 0
                    ;;
                --stuck-after)
                    COMPREPLY=($(compgen -f "${cur}"))
                    return 0
                    ;;
                --fail-on)
                    COMPREPLY=($(compgen -W "changes deletes prunes failed stuck unknown errors warnings agent-silent apply-failed apply-order apply-strategy-changed approval-pending autoscaler-overruled bad-release-passes binding-not-scheduled binding-owned-by-other broken-pod-blocks-update change-held change-not-applied change-unwatched class-not-ready cluster-failed cluster-left-out cluster-not-ready cluster-not-registered cluster-unavailable cluster-unschedulable clusters-not-ready config-edited-in-place config-matches-nothing config-missing config-shadowed config-unsupported control-plane-stalled data-loss deadline-inherited decision-shuffle decisions-stale degraded-counts-as-success degraded-needs-all degraded-too-early deleting-binding-blocks deprecated-cluster-fields dispatch-suspended dotted-name drain-stalled duplicate-bindings duplicate-works edit-not-propagated endpoints-not-dispatched endpoints-removed eviction-allowed eviction-invalid eviction-refused eviction-task-blocks executor-lacks-rights failed-holds-slot feature-gate-off field-conflict field-lost generator-finds-nothing group-index-gap hook-blocks hub-behind hub-disagrees hub-reports-failure ignore-fields-fail ignored-strategy-block immutable-field in-progress-too-long input-incomplete invalid-manifests invalid-strategy invalid-value job-reapplied kubelet-version-differs lazy-policy left-behind machine-creation-fails machine-deletion-blocked machine-not-joined machine-preserved machine-without-node machines-removed machines-unavailable mandatory-group-failed manifest-field-dropped manifest-refused manual-selection-needed manual-selection-unlimited marker-terminating max-failures-breached max-failures-reset max-unavailable-zero name-collision names-nothing namespace-missing never-succeeds no-cluster-fits no-deadline no-endpointslice-api no-progressing-rule no-resource-snapshot no-unreachable-toleration no-upgrade-plan node-missing not-cross-cluster not-judged null-in-manifest object-contested overlapping-placements overrides-not-loaded overrides-unresolved owner-label-too-long ownerless-works paused placed-twice placement-empty placement-missing placement-recreated placement-renamed policy-enforced policy-removes-fields regrouping-deletes regrouping-deploys release-assumed release-too-new rename-outage replicas-changed-mid-rollout rule-error rule-not-run scale-to-zero-stuck scale-up-disabled scheduling-not-disabled selects-nothing self-managed service-apply-failed service-left-running service-missing set-frozen set-thawing soak-never-ends soak-skipped succeeds-too-early surge-slots-held suspension-deletes template-name-taken timeout-halts-rollout too-few-clusters topology-broken unbounded-concurrency unknown-field unknown-mandatory-group unsupported-version-skew update-failed update-refused update-run-failed update-run-needed update-strategy-fails updated-node-unhealthy updates-not-staged upgrade-deferred upgrade-plan-unknown waiting-period window-overrun work-frozen work-overridden worker-on-delete worker-stalled" -- "${cur}"))
                    return 0
                    ;;
                *)
                    COMPREPLY=()
                    ;;
            esac
            COMPREPLY=( $(compgen -W "${opts}" -- "${cur}") )
            return 0
            ;;
    esac
}

if [[ "${BASH_VERSINFO[0]}" -eq 4 && "${BASH_VERSINFO[1]}" -ge 4 || "${BASH_VERSINFO[0]}" -gt 4 ]]; then
    complete -F _mwrs -o nosort -o bashdefault -o default mwrs
else
    complete -F _mwrs -o bashdefault -o default mwrs
fi
