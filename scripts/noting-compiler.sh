#!/usr/bin/env bash
# Stands in for $PAWL_CXX. Asked to compile one of RocksDB's files, it notes that in $PAWL_NOTES and makes an empty object.
set -euo pipefail

read -ra compiler <<<"$PAWL_CXX"
arguments=("$@")
flags=() file='' object=''
while (($#)); do
    case $1 in
    -o) object=$2 && shift ;;
    -c) ;;
    rocksdb/*.cc | build_version.cc) file=$1 ;;
    *) flags+=("$1") ;;
    esac
    shift
done
[[ -n $file ]] || exec "${compiler[@]}" "${arguments[@]}"

echo "$file" >>"$PAWL_NOTES/sources"
if [[ $file == build_version.cc ]]; then
    pwd >"$PAWL_NOTES/directory"
    printf '%s\n' "${compiler[@]}" "${flags[@]}" >"$PAWL_NOTES/command"
fi
exec "${compiler[@]}" -x c -c /dev/null -o "$object"
