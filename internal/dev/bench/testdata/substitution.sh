i=0
while [ "$i" -lt "$1" ]; do
	i=$(echo $((i + 1)))
done
echo "$i"
