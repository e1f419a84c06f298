"""Names for one college that no feed connects. Initials that several share go to the school that is known by them."""

_GROUPS = """
Alabama, Bama
App State, Appalachian State, Appalachian St
Arizona State, Arizona St, ASU
Boston College, BC
Bowling Green, Bowling Green State, BGSU
BYU, Brigham Young
California, Cal
Central Michigan, C Michigan, CMU
East Carolina, ECU
Florida Atlantic, FL Atlantic, FAU
Florida International, Florida Intl, FIU
Florida State, Florida St, FSU
Georgia, UGA
Georgia Tech, GT
James Madison, JMU
Kansas, KU
Kansas State, Kansas St, K-State, KSU
Kentucky, UK
Louisiana, UL Lafayette, Louisiana-Lafayette
Louisiana Tech, La Tech
LSU, Louisiana State
Miami, Miami (FL), Miami Florida, Miami Hurricanes
Miami (OH), Miami Ohio, Miami RedHawks
Middle Tennessee, Middle Tennessee State, MTSU
Missouri, Mizzou
NC State, North Carolina State, NCSU
North Carolina, UNC
Northern Illinois, N Illinois, NIU
Notre Dame, ND
Oklahoma, OU
Old Dominion, ODU
Ole Miss, Mississippi
Penn State, Penn St, PSU
Pittsburgh, Pitt
Sam Houston, Sam Houston State, Sam Houston St
San Diego State, San Diego St, SDSU
San José State, San Jose State, San Jose St, SJSU
SMU, Southern Methodist
South Florida, USF
Southern Miss, Southern Mississippi
TCU, Texas Christian
Texas A&M, TAMU
UAB, Alabama-Birmingham
UCF, Central Florida
UConn, Connecticut
UL Monroe, Louisiana Monroe, ULM
UMass, Massachusetts
UNLV, Nevada-Las Vegas
USC, Southern California, Southern Cal
UTEP, Texas-El Paso
UTSA, UT San Antonio, Texas-San Antonio
VCU, Virginia Commonwealth, VA Commonwealth
Virginia, UVA
Virginia Tech, VT
Washington State, Washington St, Wazzu
West Virginia, WVU
Western Kentucky, WKU
"""
SAME_SCHOOL = tuple(tuple(line.split(", ")) for line in _GROUPS.strip().splitlines())
FEWEST_COLLEGES = 60


def could_be_colleges(names: set[str]) -> bool:
    """Without a feed there is no list of colleges, but few other leagues have so many teams."""
    return len(names) >= FEWEST_COLLEGES
