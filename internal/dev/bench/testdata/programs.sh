i=0
while [ "$i" -lt "$1" ]; do
	/usr/bin/env true
	i=$((i + 1))
done
echo "$i"
