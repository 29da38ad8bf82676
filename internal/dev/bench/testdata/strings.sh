i=0 sources=0 letters=0
while [ "$i" -lt "$1" ]; do
	path="/usr/src/project/file$i.c"
	name=${path##*/}
	case $name in
	*.h | *.o) ;;
	file*[05].c) sources=$((sources + 1)) ;;
	*) stem=${name%.*} letters=$((letters + ${#stem})) ;;
	esac
	i=$((i + 1))
done
echo "$sources $letters"
