declare -A map
for ((i = 0; i < $1; i++)); do
	map[key$i]=$i
done
sum=0
for key in "${!map[@]}"; do
	((sum += ${map[$key]}))
done
echo "${#map[@]} $sum"
