i=0 sum=0
while [ "$i" -lt "$1" ]; do
	sum=$(((sum + i * i) % 1000003))
	i=$((i + 1))
done
echo "$sum"
