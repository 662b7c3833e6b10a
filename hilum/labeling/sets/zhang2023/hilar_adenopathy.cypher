// Hilar adenopathy
// definition: Lymph nodes at a hilum are enlarged.
// denied_by: hilar_abnormality, lymphadenopathy, enlarged_hilum
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'hilar_adenopathy'})
RETURN f.id AS finding
