#!/usr/bin/env bash
# Runs the engine's tests on Windows CPython. It needs wine and micromamba; arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
python=$PWD/_build/wine/python
export WINEPREFIX=$PWD/_build/wine/prefix WINEDEBUG=-all
# NumPy calls parts of the C library that wine's own copy lacks.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree=;mshtml="

if [ ! -d "$python" ]; then
  micromamba create -q -y -p "$python" --platform win-64 -c conda-forge python=3.12
  cp "$python"/Library/bin/*.dll "$python"
  # wine 8 has neither WMI nor CopyFile2, and Python has other ways where they are absent.
  rm "$python/DLLs/_wmi.pyd"
  echo "import _winapi; del _winapi.CopyFile2" >"$python/Lib/site-packages/wine.pth"
fi

for_windows=(--target "$python/Lib/site-packages" --python-platform windows --python-version 3.12)
"$UV" export -q --frozen --extra notebooks --no-hashes --no-emit-project |
  # Later releases of rpds-py need a system library that wine 8 lacks.
  sed 's/^rpds-py==.*/rpds-py==0.18.0/' |
  "$UV" pip install -q "${for_windows[@]}" --no-deps -r -
"$UV" pip install -q "${for_windows[@]}" --no-deps --reinstall .
# wine 8 mishandles empty messages in a pipe, on which a pool of processes then waits for ever.
sed -i 's/send_bytes(b"")/send_bytes(b".")/' "$python/Lib/concurrent/futures/process.py" \
  "$python/Lib/site-packages/joblib/externals/loky/process_executor.py"

tests=(tests/grading tests/classroom tests/authoring)
# This Python has no programs beside it, so it can run neither uv nor nbgrader's `alembic`.
unset UV
chosen=(-m "not browser" -k "not test_nbgrader")
# wine needs one fixed page, and a process fails to start when a randomly placed heap covers it.
windows_python=(setarch --addr-no-randomize wine "$python/python.exe")
# Python under wine needs pipes for its standard streams.
: | "${windows_python[@]}" -m pytest "${chosen[@]}" "${@:-${tests[@]}}" 2>&1 | cat
