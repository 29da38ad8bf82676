seq -f 'row %.0f with some more words' "$1" >lines
sum=0
while read -r _ number _; do
	sum=$((sum + number))
done <lines
echo "$sum"
