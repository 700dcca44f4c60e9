import re
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_bundle_leaves_out_no_part_of_scipy_or_scikit_learn_that_is_used():
    unused = runpy.run_path(str(ROOT / "packaging" / "unused.py"))["UNUSED_MODULES"]
    unused = [name for name in unused if name.startswith(("sklearn", "scipy"))]
    sources = (
        path for path in (ROOT / "curator_app").rglob("*.py") if "training" not in path.parts
    )
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    imports = set(re.findall(r"from (?:sklearn|scipy)[\w.]* import \w+", text))
    assert imports
    script = "\n".join(["import sys", f"sys.modules.update(dict.fromkeys({unused}))", *imports])
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr == ""
