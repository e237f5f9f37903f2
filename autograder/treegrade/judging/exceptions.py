"""The commonest exceptions in plain words. Each says only what its message proves.

The input that is shown beside them may be another, so none says "here".
"""

import re

# The exception's last line, the name of the mistake, and what to tell the learner.
_PLAIN_WORDS = [
    (
        r"AttributeError: 'numpy\.ndarray' object has no attribute '(\w+)'",
        "array-as-list",
        "This is a NumPy array, which has no `.{0}`. Convert it with `.tolist()`, or use NumPy's "
        "own way, such as `np.sum(y == label)` to count.",
    ),
    (
        r"ValueError: The truth value of an (?:empty )?array",
        "array-as-condition",
        "A whole array is used as one condition, as in `if not y` or `a and b`. Use `len(y) == 0` "
        "to test for no rows, and `~`, `&` and `|` on masks.",
    ),
    (
        r"AttributeError: '(list|tuple)' object has no attribute '(\w+)'",
        "list-as-array",
        "This is a {0}, which has no `.{1}`. Convert it with `np.array` first.",
    ),
    (
        r"TypeError: (?:list|tuple) indices must be integers or slices, not (?:tuple|list)"
        r"|TypeError: can't multiply sequence by non-int"
        r"|TypeError: (?:unsupported operand|'..?' not supported|bad operand).*'list'",
        "list-as-array",
        "A list or a tuple is used in a way that only a number or a NumPy array allows. If it "
        "is meant to be an array, convert it with `np.array` first.",
    ),
    (
        r"TypeError: only integer scalar arrays can be converted to a scalar index"
        r"|TypeError: only (?:length-1|0-dimensional) arrays can be converted"
        r"|ValueError: setting an array element with a sequence",
        "array-for-number",
        "An array stands where a single number belongs. Print the shapes in this line.",
    ),
    (
        r"ValueError: 'list' argument must have no negative elements",
        "bincount-of-negatives",
        "`np.bincount` takes only whole numbers from 0 up, and it is given a negative one. "
        "`np.unique(..., return_counts=True)` counts any labels.",
    ),
    (
        r"TypeError: Cannot cast array data from dtype\('(?:<U\d+|float64)'\) to dtype\('int",
        "not-whole-numbers",
        "Strings or floats are given to a function that takes only whole numbers, such as "
        "`np.bincount`. `np.unique(..., return_counts=True)` counts any labels.",
    ),
    (
        r"IndexError: (?:only integers, slices|arrays used as indices must be of integer)"
        r"|TypeError: .*(?:indices must be integers.*float|cannot be interpreted as an integer)"
        r"|TypeError: slice indices must be integers",
        "index-not-integer",
        "Something that is not an integer is used as an index or a size. `/` always gives a "
        "float, and so does an array made by `np.zeros` or from an empty list.",
    ),
    (
        r"ValueError: (?:invalid literal for int|could not convert string to float)"
        r"|UFuncTypeError: .*dtype\('<U|TypeError: .*(?:flexible type|dtype\('<U)",
        "string-as-number",
        "A string is used as a number. Labels and categories may be strings.",
    ),
    (
        r"UFuncTypeError: Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('int",
        "floats-into-integers",
        "An array of integers is updated in place with floats. Make it an array of floats.",
    ),
    (
        r"TypeError: (?:unsupported operand|'..?' not supported).*'NoneType'",
        "none-in-arithmetic",
        "A value that is None is used in arithmetic or a comparison. Test `is None` first.",
    ),
    (
        r"TypeError: (?:cannot unpack non-iterable NoneType|'NoneType' object is not)"
        r"|AttributeError: 'NoneType' object",
        "none-not-handled",
        "A value that is None is used as if it held a result. Test `is None` first, or see "
        "whether a function lacks its `return`.",
    ),
    (
        r"ValueError: (?:(?:max|min)\(\) (?:iterable )?arg(?:ument)? is (?:an )?empty"
        r"|attempt to get arg(?:max|min) of an empty|zero-size array to reduction)"
        r"|StatisticsError",
        "best-of-nothing",
        "On some input there is nothing to choose from, so no largest, smallest or middle. "
        "Deal with that case before you choose.",
    ),
    (
        r"ZeroDivisionError",
        "division-by-zero",
        "Something is divided by 0. Look for an empty input, side or bin, and for what the "
        "exercise says to return then.",
    ),
    (
        r"ValueError: (?:math domain error|expected a positive input)",
        "logarithm-out-of-range",
        "A logarithm or a root is taken of a number that has none, such as the logarithm of 0.",
    ),
    (
        r"IndexError: .*(?:out of bounds|out of range)",
        "index-out-of-range",
        "An index is out of range. Look for an empty input, a loop that goes one step too "
        "far, or a value that is used as a position.",
    ),
    (
        r"KeyError: (?:np\.\w+\()?('\w{1,30}'|-?[\d.]{1,20})",
        "absent-key",
        "A dict is asked for the key {0}, which this one does not have.",
    ),
    (
        r"ValueError: (?:operands could not be broadcast|could not broadcast|matmul:|shapes? )"
        r"|IndexError: (?:boolean index did not match|too many indices)",
        "shapes-differ",
        "Two arrays have shapes that do not fit. Print each `.shape`, and check the axis.",
    ),
    (
        r"TypeError: unhashable type: '([\w.]+)'",
        "unhashable",
        "A {0} is put in a set or used as a key. Convert it to a tuple first.",
    ),
    (
        r"ValueError: (?:too many|not enough) values to unpack",
        "wrong-count-unpacked",
        "The number of names on the left is not the number of values on the right.",
    ),
    (
        r"TypeError: 'tuple' object does not support item assignment",
        "tuple-changed",
        "A tuple cannot be changed. Build a new one, or use a list.",
    ),
    (
        r"AttributeError: .*Generator' object has no attribute '(\w+)'",
        "old-random-method",
        "A generator has no `.{0}`. Its methods include `integers`, `random` and `choice`.",
    ),
    (
        r"AttributeError: 'function' object has no attribute '(\w+)'",
        "function-as-object",
        "This is a plain function, which has no `.{0}`. Call it directly.",
    ),
    (
        r"UnboundLocalError: .*'(\w+)'",
        "never-assigned",
        "`{0}` is read before anything has been assigned to it on this input.",
    ),
    (
        r"RecursionError",
        "endless-recursion",
        "The recursion goes deeper than Python allows. Does every call get less to do, down to a "
        "base case?",
    ),
]


def in_plain_words(trace: str) -> tuple[str, str] | None:
    """The name and the explanation for the exception at the end of this traceback."""
    last_line = re.sub(r"^[\w.]+\.(?=\w+:)", "", trace.rpartition("\n")[2])
    for pattern, name, explanation in _PLAIN_WORDS:
        if found := re.match(pattern, last_line):
            return name, explanation.format(*(part[:40] for part in found.groups()))
    return None
