add() {
	local a="$1" b="$2"
	total=$((a + b))
}
i=0 total=0
while [ "$i" -lt "$1" ]; do
	add "$total" 2
	i=$((i + 1))
done
echo "$total"
