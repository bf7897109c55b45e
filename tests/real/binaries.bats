#!/usr/bin/env bats
# libs reads the same GPU code as NVIDIA's cuobjdump.
load real

# The targets that cuobjdump lists, under the names that libs uses.
dumped() {
	"$TOOL/bin/cuobjdump" --all-fatbin "$1" 2>/dev/null |
		awk '$1 == "Fatbin" { prefix = $2 == "elf" ? "sm" : $2 == "ptx" ? "compute" : $2 == "nvvm" ? "lto" : "" }
			$1 == "arch" && prefix { sub(/^sm/, prefix, $3); print $3 }' | sort -u
}

listed() {
	cudaenv libs "$1" --json | jq -r '.binaries[].gpu_code[]' | sort
}

@test "what nvcc 12.4 and 13.0 compile: compressed, LTO, and for an architecture or a family" {
	local version wanted flags
	echo '__global__ void k(int *p) { *p = 1; } int main() { k<<<1, 1>>>(0); }' >k.cu
	while IFS='|' read -r version wanted flags; do
		# shellcheck disable=SC2086
		cudaenv exec "$version" -- nvcc k.cu -o out $flags
		expect_json libs out '.binaries[] | .cuda, .gpu_code[]' "$version $wanted"
	done <<-'END'
		12.4|sm_80 compute_80|-arch=sm_80
		12.4|sm_90a|--lib -gencode arch=compute_90a,code=sm_90a -Xfatbin -compress-all
		13.0|sm_80 lto_80|-dc -gencode arch=compute_80,code=[sm_80,lto_80]
		13.0|sm_100f compute_100f|-c -gencode arch=compute_100f,code=[sm_100f,compute_100f] -Xfatbin -compress-all
	END
}

@test "each library below REAL_BINARIES has every target that cuobjdump lists" {
	[[ -n ${REAL_BINARIES-} ]] || skip 'REAL_BINARIES names no folder'
	from_conda cuda-cuobjdump
	local file extra count=0
	while read -r file; do
		if "$TOOL/bin/cuobjdump" "$file" 2>&1 | grep -q 'has been removed'; then
			echo "# skipped $file, which has code for a GPU that this cuobjdump no longer reads" >&3
			continue
		fi
		dumped "$file" >theirs
		listed "$file" >ours
		assert_equal "$file: $(comm -23 theirs ours)" "$file: "
		# cuobjdump reads only the sections that nvcc makes, and some libraries keep more code in their data.
		extra=$(comm -13 theirs ours | paste -sd ' ')
		[[ -z $extra ]] || echo "# only libs finds $extra in $file" >&3
		count=$((count + 1))
	done < <(find "$REAL_BINARIES" -type f \( -name '*.so' -o -name '*.so.*' -o -name '*.a' \))
	echo "# compared $count files" >&3
	assert [ "$count" -gt 0 ]
}
