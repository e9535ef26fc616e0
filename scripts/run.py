"""Set up faultda if need be, then run an experiment: python scripts/run.py demo"""

import sys

from environment import hand_over, prepare

if __name__ == "__main__":
    hand_over(prepare(), "-m", "faultda", "run", *(sys.argv[1:] or ["demo"]))
