list=()
for ((i = 0; i < $1; i++)); do
	list+=("item $i")
done
letters=0
for item in "${list[@]}"; do
	((letters += ${#item}))
done
echo "${#list[@]} $letters"
