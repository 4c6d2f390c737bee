"""What students do on Colab and on their own computers costs nothing."""

import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursebook.homework.sandbox.inside.folders import Folders

START = """import glob, io, os, shutil, subprocess, sys, zipfile, numpy as np, pandas as pd
from pathlib import Path
import lib
week = "/content/drive/MyDrive/PSY 5.1/week 3"
"""
READINGS = [  # each leaves the data in `d`
    "from google.colab import drive, files\ndrive.mount('/content/drive', force_remount=True)\n"
    "d = pd.read_csv('drive/MyDrive/data.csv')",
    "up = files.upload(); d = pd.read_csv(io.BytesIO(up['data.csv']))",
    "d = pd.read_csv(io.StringIO(up['data (1).csv'].decode()))",
    "!rm data.csv\nd = pd.read_csv(next(iter(files.upload())))",
    "d = pd.read_csv('data (2).csv')",
    "d = pd.read_csv(f'{week}/data.csv')",
    "d = pd.read_csv(week + '/data.csv')",
    "d = lib.read_table(os.path.join(week, 'raw', 'data.csv'))",
    "p = Path('/content') / 'a' / 'data.csv'; assert p.is_file(); d = pd.read_csv(p.resolve())",
    "d = pd.read_csv(glob.glob('/content/drive/My Drive/b/*.csv')[0])",
    "d = pd.read_csv(next(Path(week, 'c').glob('*.csv')))",
    "d = pd.DataFrame({'x': np.loadtxt('/content/gdrive/data.csv', skiprows=1)})",
    "d = pd.read_csv(open('/Users/nobody at all/Desktop/data.csv'))",
    r"d = pd.read_csv(os.path.join('C:\\Users\\al', 'data.csv'))",
    r"d = pd.read_csv('C:\Users\al\data.csv')",
    r"pd.read_csv('hw\\data.csv'); d = pd.read_csv('hw\\data.csv')",
    "d = pd.read_csv('~/Downloads/data.csv')",
    "d = pd.read_csv('../../../data/data.csv')",
    "d = pd.read_csv('https://example.invalid/al/data.csv')",
    "!unzip -o /content/hw.zip -d hw3\nd = pd.read_csv('hw3/data.csv')",
    "zipfile.ZipFile('/content/hw.zip').extractall('/content/z'); d = pd.read_csv('z/data.csv')",
    "!cp '{week}/data.csv' /content/mine.csv\nd = pd.read_csv('/content/mine.csv')",
    "shutil.copy(f'{week}/data.csv', '.'); d = pd.read_csv('data.csv')",
    "data.to_csv(f'{week}/out/saved.csv'); d = pd.read_csv(f'{week}/out/saved.csv')",
    "(data * 0).to_csv(f'{week}/clean/data.csv'); d = pd.read_csv(f'{week}/data.csv')",
    "%cd /content/drive/MyDrive/other\nd = pd.read_csv('data.csv')",
    "os.chdir('/home/nobody at all/stats'); d = pd.read_csv('data.csv')",
]
HARMLESS = [
    "import google.colab\ngoogle.colab.drive.flush_and_unmount(); files.download('saved.csv')",
    "from google.colab import auth, data_table, output, userdata\nauth.authenticate_user()\n"
    "output.enable_custom_widget_manager(); userdata.get('key'); data_table.DataTable(data)",
    "from google.colab.output import eval_js\nwith output.use_tags('a'): eval_js('1')",
    "%load_ext google.colab.data_table",
    "%pip install seaborn\n%conda install seaborn",
    "os.makedirs(f'{week}/new/er'); Path(week, 'figures').mkdir(); os.listdir(week)",
    "import matplotlib.pyplot as plt\nplt.plot([1]); plt.savefig('/content/drive/MyDrive/f/a.png')",
    "sys.path.append(week)\nfrom hints import check",
    "%%writefile /content/drive/MyDrive/code/mine.py\nvalue = 1",
    "sys.path.append('/content/drive/MyDrive/code')\nimport mine",
    "!mkdir -p /content/made\nassert _exit_code == 0",
    "assert os.environ['COURSEBOOK_GRADING'] == '1'",
    "assert not os.path.exists('/content/drive/MyDrive/never saved.csv')",
]


@pytest.mark.skipif(os.name == "nt", reason="some of the cells are POSIX commands")
def test_the_data_are_wherever_the_student_kept_them(run, launcher):
    before = [os.path.exists(path) for path in ("/content", "/home/nobody at all")]
    readings = [f"{cell}\nanswer += d.x.sum(); del d" for cell in READINGS]
    first = START + "answer, data = 0, pd.read_csv('data.csv')"
    done = run(launcher, first, *readings, *HARMLESS, "!ls /content/drive/MyDrive/anywhere")
    assert (done.errors, done.notes, done.answer) == ({}, [], 9 * len(READINGS))
    assert done.printed[-1].split() == ["data.csv", "hints.py"]
    assert before == [os.path.exists(path) for path in ("/content", "/home/nobody at all")]


@pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")
def test_nothing_is_installed_or_fetched(run, launcher):
    """The programs here are the test's own, and say if they are run."""
    own = """import os, subprocess, sys
for name in "pip", "wget", "apt-get", "python", "other":
    open(name, "w").write("#!/bin/sh\\necho ran"); os.chmod(name, 0o755)
os.environ["PATH"] = os.getcwd() + ":" + os.environ["PATH"]"""
    commands = [
        "!pip -q install a",
        "!python -m pip install --upgrade a",
        "!apt-get install a",
        "!wget a",
        "%%bash\npip install a",
        "%%shell\npip install a",
        "said = !pip install a\nprint(said)",
        "os.system('pip install a')",
        "subprocess.check_call(['python', '-m', 'pip', 'install', 'a'])",
    ]
    done = run(launcher, own, *commands, "!other")
    assert not done.errors
    assert ["ran" in text for text in done.printed[1:]] == [False] * len(commands) + [True]


@given(st.lists(st.sampled_from(["..", ".", "", "a b", "x.y", "My Drive"]), max_size=6))
def test_a_path_on_colab_never_leaves_the_scratch_space(tmp_path_factory, parts):
    root = tmp_path_factory.mktemp("scratch")
    path = Folders(str(root), {"data.csv": "x"}).locate("/".join(["/content", *parts, "data.csv"]))
    assert os.path.realpath(path).startswith(os.path.realpath(root)) and os.path.getsize(path) == 1
