"""How well meaning alone finds an interest's items. These titles played no part in tuning it."""

import pytest

from jiyi import Memory
from tests.reflect.feed_site import item, news_site, rss

#: What the user said, with titles that bear on it and do not name it.
RELATED = {
    "I love gardening": ["When to prune roses and sow tomatoes", "阳台种菜：春天该播什么种子"],
    "I love baking": ["The secret to a crusty sourdough loaf", "戚风蛋糕为什么总是塌"],
    "I love sailing": ["Yacht crews brace for the Southern Ocean leg", "青岛帆船周今日起航"],
    "I love opera": ["A soprano's triumphant Tosca at La Scala", "《图兰朵》登上国家大剧院"],
    "I love skiing": ["Alpine resorts open early after heavy snow", "崇礼雪场迎来首滑"],
    "我喜欢围棋": ["Shin Jinseo wins another world Go title", "柯洁执黑中盘获胜"],
    "我喜欢动漫": ["Studio Ghibli announces a new animated film", "一月新番口碑排行"],
    "我喜欢历史": ["Archaeologists unearth a Roman fort", "三星堆又出土青铜器"],
    "我喜欢游泳": ["Freestyle world record falls in Budapest", "潘展乐百米自由泳夺金"],
    "我喜欢红酒": ["Bordeaux expects a fine vintage", "宁夏葡萄酒庄迎来采摘季"],
}
UNRELATED = """
Inflation eases to a two-year low|Senate delays the budget vote|Wildfire forces evacuations
Carmaker recalls half a million vehicles|Why your passwords are too short|Rents rise again
Ten tips for job interviews|Strike closes the metro|New vaccine approved for children
Chipmaker beats forecasts|Court overturns merger ban|Letters to the editor
Goalkeeper out for a month
How to clean a washing machine|Telecom outage hits millions|A shorter working week is tested
A股三大指数收涨|个税专项扣除有新变化|寒潮蓝色预警发布|快递业务量再创新高
手机厂商发布折叠屏新机|高速公路假期免费通行|流感进入高发期|老旧小区加装电梯|外卖骑手社保新规
如何提高睡眠质量|机场新航站楼启用|一周热点回顾|猪肉价格小幅回落|大学生就业形势分析
公务员考试下周报名|电信诈骗团伙落网
"""


@pytest.mark.parametrize(("encoder", "least"), [("default", 5), ("minilm", 9)])
def test_meaning_finds_many_related_titles_and_few_others(
    real_encoder, second_encoder_cache, home, encoder, least
):
    related = [title for titles in RELATED.values() for title in titles]
    unrelated = UNRELATED.strip().replace("\n", "|").split("|")
    with Memory(home, encoder=encoder) as memory, news_site() as site:
        for said in RELATED:
            assert memory.turn(said, session=said).captured
        memory.wait_for_encoder()
        memory.add_feed(site.serve(rss(*map(item, related + unrelated))))
        passed = memory.feed(limit=100).items
    assert {reason.by for each in passed for reason in each.reasons} == {"meaning"}
    found = sum(each.title in related for each in passed)
    others = len(passed) - found
    print(f"{encoder}: {found}/{len(related)}, others {others}/{len(unrelated)}")  # noqa: T201
    assert found >= least
    assert others <= 2
