#!/usr/bin/env bats
# cudaenv under schedulers and supervisors, which send signals and leave some ignored.
load ../support/common

await() {
	local _
	for _ in $(seq 200); do
		[[ ! -e $1 ]] || return 0
		sleep 0.05
	done
	fail "$1 did not appear"
}

@test "run --each passes signals to the command, waits for it, and stops after SIGTERM" {
	local job result=0
	given 12.4 13.0
	write job.sh <<-'END'
		trap ': >checkpoint' USR1
		trap 'sleep 0.2; echo "${CUDA_HOME##*/}" >>stopped; exit 0' TERM
		: >started
		for _ in $(seq 200); do sleep 0.05; done
	END
	cudaenv run --each 12.4,13.0 -- sh job.sh >/dev/null 2>&1 3>&- &
	job=$!
	await started
	kill -USR1 "$job"
	await checkpoint
	kill -TERM "$job"
	wait "$job" || result=$?
	assert_equal "$result $(cat stopped)" '143 12.4.1'
}

@test "a child's status is read correctly when SIGCHLD was ignored" {
	given 12.4
	run -1 env --ignore-signal=CHLD cudaenv run --each 12.4 -- sh -c 'exit 7'
	assert_output --partial 'failed with status 7'
}
